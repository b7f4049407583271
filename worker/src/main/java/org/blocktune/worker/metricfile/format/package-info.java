/** Turns the bytes of JSON, CSV and TensorBoard event files into rows, as the files grow. Internal. */
package org.blocktune.worker.metricfile.format;
