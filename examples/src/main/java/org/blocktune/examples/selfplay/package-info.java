/**
 * A small AlphaZero (Silver et al. 2018), on Connect Four. Start at
 * {@link org.blocktune.examples.selfplay.SelfPlay}. Internal: an example to copy.
 */
package org.blocktune.examples.selfplay;
