/** Writes a parameter's value as text that Python's parsers read back as that value. */
package org.blocktune.worker.value;
