package org.blocktune.examples.selfplay;

import java.util.ArrayList;
import java.util.List;
import org.blocktune.worker.Block;

/**
 * Games between two players. They come in pairs: both of a pair begin with the same random moves, and the players
 * change colours, so neither the first move nor a lucky opening favours a player.
 */
record Match(Board board, int games, long seed) {
    /**
     * Random first moves. Without them, players who always make their best move would play the same two games over and
     * over.
     */
    private static final int OPENING_MOVES = 4;

    record MatchResult(int wins, int draws, int losses) {
        /** The share of the points, a draw counting half. */
        double score() {
            return (wins + draws / 2.0) / (wins + draws + losses);
        }
    }

    Match {
        if (games < 2 || games % 2 != 0) {
            throw new IllegalArgumentException("a match needs an even number of games, at least 2, not " + games);
        }
    }

    /** The result for {@code player}. */
    MatchResult play(Player player, Player opponent) {
        return result(tally(player, opponent, 0, 1));
    }

    /** The same result, on every rank, with the games shared out over the block. */
    MatchResult play(Player player, Player opponent, Block block) {
        double[] tally = tally(player, opponent, block.rank(), block.size());
        block.sum(tally);
        return result(tally);
    }

    /** Wins, draws and losses. */
    private double[] tally(Player player, Player opponent, int firstPair, int stride) {
        double[] tally = new double[3];
        for (int turn = 0; turn < 2; turn++) {
            List<Game> rankGames = new ArrayList<>();
            for (int pair = firstPair; pair < games / 2; pair += stride) {
                rankGames.add(opened(pair));
            }
            Player.playOut(rankGames, turn == 0 ? player : opponent, turn == 0 ? opponent : player);
            for (Game game : rankGames) {
                tally[1 - game.outcome(turn)]++;
            }
        }
        return tally;
    }

    private Game opened(int pair) {
        Game game = new Game(board, seed + pair);
        while (game.moves() < OPENING_MOVES) {
            game.playAtRandom();
        }
        return game;
    }

    private static MatchResult result(double[] tally) {
        return new MatchResult((int) tally[0], (int) tally[1], (int) tally[2]);
    }
}
