/** Reading and writing single files, for workers as well as the coordinator. Internal. */
package org.blocktune.storage.file;
