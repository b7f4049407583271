/** Internal. The geometry of Pareto fronts. Every objective is a loss here: lower is better. */
package org.blocktune.optimizer.pareto;
