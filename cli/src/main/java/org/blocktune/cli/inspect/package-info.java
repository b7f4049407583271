/** Internal. The commands that read a sweep without changing it. */
package org.blocktune.cli.inspect;
