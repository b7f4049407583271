/** Internal. Serves the report's page live, to one user of a machine that many share. */
package org.blocktune.report.dashboard;
