/** Internal. The {@code import} command. */
package org.blocktune.cli.importing;
