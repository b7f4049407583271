/** A sweep's settings, launches and trials. Internal. */
package org.blocktune.model.sweep;
