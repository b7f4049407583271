/** Internal. Standard output and error for a running sweep, which never make it wait for their reader. */
package org.blocktune.cli.output;
