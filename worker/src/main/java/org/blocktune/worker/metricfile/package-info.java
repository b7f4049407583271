/**
 * Reads a trial's metrics from the files that {@code objective.read} names. {@code MetricPaths} finds the files, {@code
 * FollowedFile} keeps the values in each, {@code FileCurve} joins them, and {@code FileResult} reduces that. Internal.
 */
package org.blocktune.worker.metricfile;
