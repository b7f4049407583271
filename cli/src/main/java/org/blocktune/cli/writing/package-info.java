/** Internal. Writes new sweep files, for {@code init} and {@code import}. */
package org.blocktune.cli.writing;
