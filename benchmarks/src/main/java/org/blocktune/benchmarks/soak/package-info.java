/** Kills real jobs at random, and audits each sweep against a trace that its trials keep. Internal. */
package org.blocktune.benchmarks.soak;
