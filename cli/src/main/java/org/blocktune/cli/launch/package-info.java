/** Starts an MPI job for {@code --ranks}, watches it, and starts it again if it is lost. */
package org.blocktune.cli.launch;
