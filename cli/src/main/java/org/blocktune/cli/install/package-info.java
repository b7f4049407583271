/** Internal. The commands that describe this installation. */
package org.blocktune.cli.install;
