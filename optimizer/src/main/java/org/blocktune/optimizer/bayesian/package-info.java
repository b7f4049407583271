/** Internal. The Bayesian search: which results the models are fitted to, and how the next point is chosen from them. */
package org.blocktune.optimizer.bayesian;
