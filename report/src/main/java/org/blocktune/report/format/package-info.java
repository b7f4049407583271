/** Internal. How numbers, times and outcomes are written for people. */
package org.blocktune.report.format;
