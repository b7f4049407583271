/** What a trial runs. Internal. */
package org.blocktune.model.objective;
