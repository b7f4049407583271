/** This process's host name and home folder: the only things that the model reads from outside. Internal. */
package org.blocktune.model.host;
