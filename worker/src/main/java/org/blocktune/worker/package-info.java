/** The API for trials in Java, and its implementation. {@code JavaRunner} and the packages below are internal. */
package org.blocktune.worker;
