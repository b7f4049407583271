/** The sweep's directory: the journal, the snapshot, the log, and the lease on them all. Internal. */
package org.blocktune.storage;
