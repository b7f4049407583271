/** Sets values in a YAML, JSON or TOML file by their dotted names, and leaves the rest of its text as it is. */
package org.blocktune.worker.config;
