package org.blocktune.examples.selfplay;

/**
 * A position to learn from.
 *
 * @param policy the share of the search's visits that each column got
 * @param outcome how the game ended for the player to move: 1 won, 0 drawn, -1 lost
 */
record Position(long mine, long theirs, double[] policy, int outcome) {
    /** The mirror image, which is as good a training example, since the rules are symmetric. */
    Position mirrored(Board board) {
        double[] reversed = new double[policy.length];
        for (int column = 0; column < policy.length; column++) {
            reversed[column] = policy[policy.length - 1 - column];
        }
        return new Position(board.mirror(mine), board.mirror(theirs), reversed, outcome);
    }
}
