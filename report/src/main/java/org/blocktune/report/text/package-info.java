/** Internal. A sweep's status and its tables of trials, as text, JSON and CSV. */
package org.blocktune.report.text;
