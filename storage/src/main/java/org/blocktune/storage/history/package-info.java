/** The file coordinator-&lt;label&gt;.json. Internal. */
package org.blocktune.storage.history;
