/** Internal. How good the searches are on recorded training runs, beside the peers. */
package org.blocktune.benchmarks.real;
