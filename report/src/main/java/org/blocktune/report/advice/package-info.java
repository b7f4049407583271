/**
 * Internal. What a sweep's results suggest doing next. Wrong advice costs GPU hours, so each rule stays silent unless
 * chance is an unlikely explanation.
 */
package org.blocktune.report.advice;
