/** Internal. One view of a stored sweep, from which its status, tables and page are made. */
package org.blocktune.report;
