/**
 * Internal. Reads a metric from a command's output, in three stages: {@code LineParser} turns a line into readings,
 * {@code Curve} orders the readings of one source into steps and passes, and {@code Reduction} and {@code CurveReporter}
 * turn the curves into the result and the reports. {@code MetricReader} joins the stages.
 */
package org.blocktune.worker.output;
