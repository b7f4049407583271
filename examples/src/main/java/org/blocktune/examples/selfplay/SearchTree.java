package org.blocktune.examples.selfplay;

import java.util.Arrays;

/**
 * The search tree of one move, in flat arrays that are used again for the next. A simulation is split in two, so that
 * many trees can share a batch: {@link #descend} finds a leaf, and {@link #expand} takes the network's evaluation of
 * it.
 *
 * <p>A node is a number, the root 0. The move in a column from a node is the edge {@code node * columns + column}.
 */
final class SearchTree {
    private static final double ILLEGAL = -1;

    private final Board board;
    private final int columns;
    private final double puct;
    // These are indexed by edge. A child of 0 means none. Values are for the player who makes the move.
    private final int[] children;
    private final int[] visits;
    private final double[] priors;
    private final double[] valueSums;
    /** For each node, the visits of its edges, plus 1 for its own evaluation. */
    private final int[] nodeVisits;
    /** The edges from the root to the leaf. */
    private final int[] path;

    private int nodes;
    private int depth;
    private long rootMine;
    private long rootTheirs;
    private long mine;
    private long theirs;

    SearchTree(Board board, int simulations, double puct) {
        this.board = board;
        this.columns = board.columns();
        this.puct = puct;
        nodeVisits = new int[simulations + 1];
        children = new int[nodeVisits.length * columns];
        visits = new int[children.length];
        priors = new double[children.length];
        valueSums = new double[children.length];
        path = new int[board.cells()];
    }

    /** Starts again, from a position that is not the end of a game. */
    void reset(long mine, long theirs, double[] policy) {
        rootMine = mine;
        rootTheirs = theirs;
        this.mine = mine;
        this.theirs = theirs;
        nodes = 0;
        depth = 0;
        expand(policy, 0);
    }

    /** Walks to a leaf. Returns whether it needs {@link #expand}; the end of a game does not, as its value is known. */
    boolean descend() {
        mine = rootMine;
        theirs = rootTheirs;
        depth = 0;
        int node = 0;
        do {
            int column = select(node);
            long mover = mine | board.drop(mine | theirs, column);
            mine = theirs;
            theirs = mover;
            path[depth++] = node * columns + column;
            node = children[node * columns + column];
        } while (node != 0);

        boolean lost = board.hasFour(theirs);
        if (lost || board.isFull(mine | theirs)) {
            backUp(lost ? -1 : 0);
            return false;
        }
        return true;
    }

    long leafMine() {
        return mine;
    }

    long leafTheirs() {
        return theirs;
    }

    /** Adds the leaf. {@code value} is for the player to move there; the priors of full columns are not read. */
    void expand(double[] policy, double value) {
        int node = nodes++;
        int first = node * columns;
        for (int column = 0; column < columns; column++) {
            priors[first + column] = board.drop(mine | theirs, column) == 0 ? ILLEGAL : policy[column];
        }
        Arrays.fill(children, first, first + columns, 0);
        Arrays.fill(visits, first, first + columns, 0);
        Arrays.fill(valueSums, first, first + columns, 0);
        nodeVisits[node] = 1;
        if (depth > 0) {
            children[path[depth - 1]] = node;
        }
        backUp(value);
    }

    /** The share of the simulations that began with each column. */
    double[] policy() {
        double[] policy = new double[columns];
        for (int column = 0; column < columns; column++) {
            policy[column] = visits[column] / (nodeVisits[0] - 1.0);
        }
        return policy;
    }

    /** The most visited column; of those that tie, the one of the highest value. */
    int bestColumn() {
        int best = 0;
        for (int column = 1; column < columns; column++) {
            if (visits[column] > visits[best]
                    || (visits[column] == visits[best] && valueSums[column] > valueSums[best])) {
                best = column;
            }
        }
        return best;
    }

    /** PUCT: the column with the highest Q + c P sqrt(N) / (1 + n). A move that was never tried has Q = 0. */
    private int select(int node) {
        double scale = puct * Math.sqrt(nodeVisits[node]);
        int best = -1;
        double bestScore = Double.NEGATIVE_INFINITY;
        for (int column = 0; column < columns; column++) {
            int edge = node * columns + column;
            if (priors[edge] != ILLEGAL) {
                double score = valueSums[edge] / Math.max(1, visits[edge]) + scale * priors[edge] / (1 + visits[edge]);
                if (score > bestScore) {
                    best = column;
                    bestScore = score;
                }
            }
        }
        return best;
    }

    private void backUp(double leafValue) {
        double value = leafValue;
        for (int i = depth - 1; i >= 0; i--) {
            value = -value;
            visits[path[i]]++;
            valueSums[path[i]] += value;
            nodeVisits[path[i] / columns]++;
        }
    }
}
