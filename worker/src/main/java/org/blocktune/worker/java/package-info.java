/** Loads the class of a Java objective. Internal. */
package org.blocktune.worker.java;
