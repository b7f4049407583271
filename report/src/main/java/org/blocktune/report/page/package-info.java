/** Internal. A sweep as one HTML page. Its scripts and styles are this package's resources. */
package org.blocktune.report.page;
