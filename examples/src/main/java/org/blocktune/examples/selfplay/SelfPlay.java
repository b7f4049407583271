package org.blocktune.examples.selfplay;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.blocktune.examples.network.Checkpoint;
import org.blocktune.examples.network.Solver;
import org.blocktune.worker.Block;
import org.blocktune.worker.Objective;
import org.blocktune.worker.Params;
import org.blocktune.worker.Trial;

/**
 * Learns Connect Four by playing itself. In each iteration the best agent plays, a candidate trains on the recent
 * games, and the candidate becomes the best if it wins an arena. The result is the best agent's score against a fixed
 * opponent: a longer search with an untrained network.
 */
public final class SelfPlay implements Objective {
    /** Every trial meets the same opponent and the same openings, so that scores differ by skill more than by luck. */
    private static final long SCORE_SEED = 0;
    /** Training steps that a rank takes alone before the block averages its models. */
    private static final int LOCAL_STEPS = 10;

    /** Blocktune calls this before any trial, so that a wrong or misspelt argument refuses the sweep. */
    public static void checkArgs(Params args) {
        SelfPlaySettings.check(args);
    }

    @Override
    public double evaluate(Trial trial) throws IOException {
        SelfPlaySettings settings = SelfPlaySettings.of(trial);
        Block block = trial.block();
        Board board = settings.board();
        Agent best = Agent.untrained(board, settings.hidden(), settings.simulations(), settings.puct(), trial.seed());
        Agent candidate = best.untrained(trial.seed());
        Player opponent = opponent(board, settings.opponentSimulations(), SCORE_SEED);
        Match scoring = new Match(board, settings.scoreGames(), SCORE_SEED);

        // Only the leader reads the checkpoint, so the ranks cannot disagree on where to go on from.
        Path checkpoint = trial.directory().resolve("checkpoint");
        double[] progress = new double[2];
        double[][] state = {progress, best.weights(), candidate.weights()};
        if (block.isLeader()) {
            Checkpoint.restore(checkpoint, state);
        }
        for (double[] array : state) {
            block.broadcast(array);
        }
        int finished = (int) progress[0];
        int promotions = (int) progress[1];
        ReplayBuffer replay =
                new ReplayBuffer(trial.directory().resolve("replay-" + block.rank()), settings.window(), finished);

        double score = scoring.play(best.player(), opponent, block).score();
        for (int iteration = finished + 1; iteration <= settings.iterations(); iteration++) {
            // Nothing random outlives an iteration, so a trial that goes on from a checkpoint plays the same games.
            RandomGenerator seeds = new SplittableRandom(trial.seed() + iteration);
            Match arena = new Match(board, settings.arenaGames(), seeds.nextLong());

            replay.add(iteration, playItself(best, settings, block, seeds.nextLong()));
            trial.record("loss", train(candidate.network(), replay, settings, block, seeds.nextLong()));
            if (arena.play(candidate.player(), best.player(), block).score() > settings.winRatio()) {
                System.arraycopy(candidate.weights(), 0, best.weights(), 0, best.weights().length);
                score = scoring.play(best.player(), opponent, block).score();
                promotions++;
            }

            // The collectives above have ended, so every rank's positions are on disk before the checkpoint is.
            if (block.isLeader()) {
                progress[0] = iteration;
                progress[1] = promotions;
                best.save(trial.directory().resolve(Agent.FILE));
                Checkpoint.save(checkpoint, state);
            }
            // No rank may overwrite old positions while the checkpoint that needs them is still the latest.
            block.barrier();
            trial.report(iteration, score);
        }
        trial.record("promotions", promotions);
        return score;
    }

    /** The opponent that agents are scored against. None of it depends on a trial's parameters. */
    static Player opponent(Board board, int simulations, long seed) {
        return Agent.untrained(board, 8, simulations, 1.5, seed).player();
    }

    /** Plays this rank's share of an iteration's games. */
    private static List<Position> playItself(Agent agent, SelfPlaySettings settings, Block block, long seed) {
        List<Game> games = new ArrayList<>();
        for (int game = block.rank(); game < settings.games(); game += block.size()) {
            games.add(new Game(settings.board(), seed + game));
        }
        Player player = agent.player(settings.exploration());
        Player.playOut(games, player, player);
        return games.stream().flatMap(game -> game.positions().stream()).toList();
    }

    /** Each rank trains on its own positions; all end with the same weights. Returns the mean loss. */
    private static double train(
            PolicyValueNetwork network, ReplayBuffer replay, SelfPlaySettings settings, Block block, long seed) {
        RandomGenerator random = new SplittableRandom(seed + block.rank());
        double[] weights = network.weights();
        double[] gradient = new double[weights.length];
        // Adam starts anew in each iteration, so its state, which differs between ranks, needs no checkpoint.
        Solver adam = Solver.adam(weights.length);
        double[] loss = new double[1];
        for (int step = 1; step <= settings.steps(); step++) {
            List<Position> batch = replay.sample(PolicyValueNetwork.BATCH, random);
            batch.replaceAll(position -> random.nextBoolean() ? position.mirrored(settings.board()) : position);
            loss[0] += network.loss(batch, gradient) / settings.steps();
            Solver.addPenalty(weights, gradient, 0, settings.l2());
            adam.step(weights, gradient, settings.rate());
            if (step % LOCAL_STEPS == 0 || step == settings.steps()) {
                block.average(weights);
            }
        }
        block.average(loss);
        if (!Double.isFinite(loss[0])) {
            throw new ArithmeticException("training diverged; lower lr");
        }
        return loss[0];
    }
}
