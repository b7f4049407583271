package org.blocktune.examples.selfplay;

import java.util.Map;
import org.blocktune.worker.Params;
import org.blocktune.worker.Trial;

/** A trial's arguments and parameters, read and checked before it starts. The README explains them. */
record SelfPlaySettings(
        Board board,
        int simulations,
        int iterations,
        int games,
        int steps,
        int arenaGames,
        int scoreGames,
        int opponentSimulations,
        int hidden,
        double rate,
        double l2,
        double puct,
        Exploration exploration,
        int window,
        double winRatio) {

    SelfPlaySettings {
        if (!(winRatio >= 0 && winRatio < 1)) {
            throw new IllegalArgumentException("'win_ratio' is " + winRatio + ", but must be at least 0 and below 1");
        }
    }

    static SelfPlaySettings of(Trial trial) {
        return read(trial.params().orElse(trial.args()), trial.block().size());
    }

    static void check(Params args) {
        args.allowOnly(
                "games",
                "columns",
                "rows",
                "simulations",
                "iterations",
                "steps",
                "arena_games",
                "score_games",
                "opponent_simulations",
                "hidden",
                "lr",
                "l2",
                "puct",
                "noise",
                "alpha",
                "temperature",
                "warm_moves",
                "window",
                "win_ratio");
        // A side of the board that is not given may be tuned, so the smallest stands in for it.
        read(args.orElse(Params.of(Map.of("columns", Board.MIN_SIDE, "rows", Board.MIN_SIDE))), 1);
    }

    private static SelfPlaySettings read(Params values, int ranks) {
        int games = values.count("games", 256);
        if (games < ranks) {
            throw new IllegalArgumentException("'games' is " + games + ", but each rank of the block needs one");
        }
        return new SelfPlaySettings(
                new Board(values.integer("columns", 6), values.integer("rows", 5)),
                values.count("simulations", 25),
                values.count("iterations", 16),
                games,
                values.count("steps", 200),
                values.count("arena_games", 64),
                values.count("score_games", 200),
                values.count("opponent_simulations", 100),
                values.count("hidden", 64),
                values.real("lr", 1e-3),
                values.real("l2", 1e-4),
                values.real("puct", 1.5),
                new Exploration(
                        values.real("noise", 0.25),
                        values.real("alpha", 1),
                        values.real("temperature", 1),
                        values.integer("warm_moves", 15)),
                values.count("window", 8),
                values.real("win_ratio", 0.55));
    }
}
