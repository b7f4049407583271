/** Decides which trial runs next, and which stops early. It does no I/O, and knows nothing of blocks. Internal. */
package org.blocktune.coordinator.scheduler;
