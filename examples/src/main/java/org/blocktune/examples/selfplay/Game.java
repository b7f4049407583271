package org.blocktune.examples.selfplay;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** One game. It has its own random source, so its moves do not depend on which games are played beside it. */
final class Game {
    private final Board board;
    private final RandomGenerator random;
    private final List<Position> searched = new ArrayList<>();
    private long mine;
    private long theirs;

    Game(Board board, long seed) {
        this.board = board;
        this.random = new SplittableRandom(seed);
    }

    RandomGenerator random() {
        return random;
    }

    long mine() {
        return mine;
    }

    long theirs() {
        return theirs;
    }

    int moves() {
        return Long.bitCount(mine | theirs);
    }

    /** 0 if the player who began is to move, and otherwise 1. */
    int turn() {
        return moves() % 2;
    }

    boolean isOver() {
        return board.hasFour(theirs) || board.isFull(mine | theirs);
    }

    /** For a finished game: 1 if the player with this {@link #turn} won, -1 if they lost, 0 for a draw. */
    int outcome(int turn) {
        if (!board.hasFour(theirs)) {
            return 0;
        }
        return turn == turn() ? -1 : 1;
    }

    void play(int column) {
        long stone = board.drop(mine | theirs, column);
        if (stone == 0) {
            throw new IllegalArgumentException("column " + column + " is full");
        }
        long mover = mine | stone;
        mine = theirs;
        theirs = mover;
    }

    /** Plays, and keeps what the search found for {@link #positions}. */
    void play(int column, double[] policy) {
        searched.add(new Position(mine, theirs, policy, 0));
        play(column);
    }

    void playAtRandom() {
        int column;
        do {
            column = random.nextInt(board.columns());
        } while (board.drop(mine | theirs, column) == 0);
        play(column);
    }

    /** For a finished game: each position that was searched, with the outcome. */
    List<Position> positions() {
        return searched.stream()
                .map(p -> new Position(
                        p.mine(), p.theirs(), p.policy(), outcome(Long.bitCount(p.mine() | p.theirs()) % 2)))
                .toList();
    }
}
