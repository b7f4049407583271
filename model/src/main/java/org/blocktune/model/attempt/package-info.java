/** One attempt at a trial: what it is given, what it reports, and how it ends. Internal. */
package org.blocktune.model.attempt;
