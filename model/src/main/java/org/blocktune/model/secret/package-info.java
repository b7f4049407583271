/** Finds secrets in a sweep's settings, and keeps them out of stored files and messages. Internal. */
package org.blocktune.model.secret;
