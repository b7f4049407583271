/** Internal. What a running sweep prints. */
package org.blocktune.cli.console;
