/** Upgrades what earlier releases stored, as it is read. Nothing else knows an earlier format. Internal. */
package org.blocktune.storage.format;
