/** What a process can learn of the launcher that started it. Internal. */
package org.blocktune.transport.launcher;
