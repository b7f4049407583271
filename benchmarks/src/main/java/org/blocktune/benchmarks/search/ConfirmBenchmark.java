package org.blocktune.benchmarks.search;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import org.blocktune.coordinator.scheduler.SerialScheduler;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.expression.SpaceRules;
import org.blocktune.model.sweep.Estimate;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.SearchPlan;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/**
 * {@code confirm [SWEEPS]}: how often the winner's true mean lies within two of its standard errors, and how far the
 * plain best value and the confirmed mean lie below the truth, on noisy problems whose truth is known.
 */
public final class ConfirmBenchmark {
    private static final int TRIALS = 40;
    private static final SearchPlan PLAN = new SearchPlan(1, new SearchPlan.Confirm(3, 5), null, null, 1);
    private static final Space SPACE =
            Space.of(Parameter.real("a", 0, 1), Parameter.real("b", 0, 1), Parameter.real("c", 0, 1));
    private static final double NOISE = 0.02;
    private static final int TEST_CASES = 100;

    /** @param observed from the true mean and the trial */
    private record NoisyProblem(
            String name, ToDoubleFunction<Point> truth, ToDoubleBiFunction<Double, Attempt> observed) {}

    private static final List<NoisyProblem> PROBLEMS = List.of(
            new NoisyProblem(
                    "normal noise",
                    ConfirmBenchmark::bowl,
                    (mean, trial) -> mean + NOISE * own(trial).nextGaussian()),
            new NoisyProblem(
                    "no parameter matters",
                    point -> 0.1,
                    (mean, trial) -> mean + NOISE * own(trial).nextGaussian()),
            new NoisyProblem(
                    "half the variance is the seed's, for every point",
                    ConfirmBenchmark::bowl,
                    (mean, trial) -> mean
                            + NOISE
                                    * Math.sqrt(0.5)
                                    * (own(trial).nextGaussian() + new SplittableRandom(trial.seed()).nextGaussian())),
            new NoisyProblem(
                    "skewed noise that grows with the loss",
                    ConfirmBenchmark::bowl,
                    (mean, trial) -> mean * (0.8 + 0.2 * own(trial).nextExponential())),
            new NoisyProblem(
                    "an error rate on 100 cases, with ties",
                    ConfirmBenchmark::bowl,
                    (mean, trial) -> own(trial)
                                    .doubles(TEST_CASES)
                                    .filter(draw -> draw < mean)
                                    .count()
                            / (double) TEST_CASES));

    private ConfirmBenchmark() {}

    public static void main(String[] args) {
        int sweeps = args.length > 0 ? Integer.parseInt(args[0]) : 200;
        System.out.println(
                "| noise | truth within two standard errors | bias of the plain best value | bias of the confirmed mean | trials to confirm |");
        System.out.println("|---|---|---|---|---|");
        for (NoisyProblem problem : PROBLEMS) {
            int covered = 0;
            double plainBias = 0;
            double confirmedBias = 0;
            double extraTrials = 0;
            for (int seed = 0; seed < sweeps; seed++) {
                History history = sweep(problem, seed);
                TrialRecord plain = history.ranking().best(history.trials()).orElseThrow();
                Estimate estimate = history.estimate().orElseThrow();
                double error = estimate.mean()
                        - problem.truth()
                                .applyAsDouble(history.best().orElseThrow().point());
                covered += Math.abs(error) <= 2 * estimate.stderr() ? 1 : 0;
                confirmedBias += error;
                plainBias +=
                        Objects.requireNonNull(plain.value()) - problem.truth().applyAsDouble(plain.point());
                extraTrials += history.trials().size() - TRIALS;
            }
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %.1f%% | %.4f | %.4f | %.1f |%n",
                    problem.name(),
                    100.0 * covered / sweeps,
                    plainBias / sweeps,
                    confirmedBias / sweeps,
                    extraTrials / sweeps);
        }
    }

    private static History sweep(NoisyProblem problem, int seed) {
        SerialScheduler scheduler = new SerialScheduler(
                SweepSettings.of("confirm", "loss", Goal.MINIMIZE, SPACE, seed, TRIALS)
                        .with(SpaceRules.NONE, List.of(), PLAN),
                () -> Optimizers.bayesian(SPACE, Goal.MINIMIZE, seed),
                List.of());
        for (Optional<Attempt> next = scheduler.ask(); next.isPresent(); next = scheduler.ask()) {
            Attempt trial = next.get();
            scheduler.tell(
                    trial.trial(),
                    problem.observed().applyAsDouble(problem.truth().applyAsDouble(new Point(trial.params())), trial));
        }
        return scheduler.state().snapshot().history();
    }

    private static double bowl(Point point) {
        return 0.1
                + 0.5
                        * SPACE.names().stream()
                                .mapToDouble(name -> Math.pow(point.real(name) - 0.3, 2))
                                .sum();
    }

    /** Random numbers that differ with the seed and with the point. */
    private static SplittableRandom own(Attempt trial) {
        return new SplittableRandom(
                new SplittableRandom(trial.seed()).nextLong() + trial.params().hashCode());
    }
}
