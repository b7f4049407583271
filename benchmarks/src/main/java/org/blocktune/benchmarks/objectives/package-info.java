/** Benchmarks of searches with several objectives, or with constraints on results. */
package org.blocktune.benchmarks.objectives;
