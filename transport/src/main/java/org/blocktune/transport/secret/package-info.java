/** Internal. Finds tokens and passwords in a sweep's settings, and keeps them out of files and messages. */
package org.blocktune.transport.secret;
