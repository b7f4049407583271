/** Internal. A sweep file while it is being put together from the files of another tool. */
package org.blocktune.cli.importing.draft;
