/** What a sweep has done, as events and the state that they add up to. These records are the stored formats of the journal and the snapshot: a field may be added, and any other change needs a new format number and an upgrade. Internal. */
package org.blocktune.model.state;
