/** A worker's loop: one thread passes messages and never touches a disk, and another runs trials. Internal. */
package org.blocktune.worker.loop;
