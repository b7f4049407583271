package org.blocktune.optimizer.bayesian;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.blocktune.optimizer.gp.Posterior;
import org.blocktune.optimizer.search.InitialDesign;
import org.blocktune.optimizer.search.Observation;
import org.blocktune.optimizer.search.Observations;
import org.blocktune.optimizer.search.SobolSearch;
import org.blocktune.optimizer.search.Strategy;
import org.blocktune.optimizer.search.UnitCube;
import org.blocktune.optimizer.space.Point;
import org.jspecify.annotations.Nullable;

/** Suggests the {@link InitialDesign} until a model can be fitted, then the {@link PointSelector}'s points. */
public final class BayesianSearch implements Strategy {
    private static final int MIN_DESIGN = 5;
    private static final int MAX_DESIGN = 10;
    private static final int MIN_VALUES = 4;
    private static final int DRAWS = 8;

    private final Observations observations;
    private final UnitCube cube;
    private final SobolSearch sobol;
    private final InitialDesign design;
    private final TrainingSet trainingSet;
    private final Surrogate surrogate;

    /** Built from the first {@link #modelledResults} results, so that suggestions in a row share one model. */
    private @Nullable Function<SplittableRandom, double[]> policy;

    private int modelledResults;

    public BayesianSearch(Observations observations) {
        this.observations = observations;
        cube = observations.cube();
        sobol = new SobolSearch(observations);
        design = new InitialDesign(observations, sobol, true);
        trainingSet = new TrainingSet(cube.unordered());
        surrogate = new Surrogate(cube.unordered());
    }

    @Override
    public Optional<Point> next(SplittableRandom random) {
        if (modelledResults != observations.results().size()) {
            modelledResults = observations.results().size();
            policy = buildPolicy(trainingSet.select(observations.results()));
        }
        if (policy == null) {
            return design.next(random);
        }
        Point point = cube.decode(policy.apply(random));
        return observations.canSuggest(point) ? Optional.of(point) : sobol.next(random);
    }

    /** Returns null while the results are too few, or too alike, to model. */
    private @Nullable Function<SplittableRandom, double[]> buildPolicy(List<Observation> training) {
        // Repeats of a point say nothing about the rest of the space, so only different points count.
        long points = training.stream()
                .map(result -> DoubleBuffer.wrap(result.x()))
                .distinct()
                .limit(MAX_DESIGN)
                .count();
        // A default stands in for one point of the design.
        int withoutDefault = cube.dimensions() - cube.space().defaults().size();
        if (points < Math.max(MIN_DESIGN, Math.min(MAX_DESIGN, withoutDefault + 1))) {
            return null;
        }
        FailureModel failures = new FailureModel(cube.unordered(), training);
        List<Observation> succeeded =
                training.stream().filter(result -> !result.failed()).toList();
        double[] losses = TrainingTargets.of(succeeded);
        if (losses.length < MIN_VALUES || Arrays.stream(losses).allMatch(loss -> loss == losses[0])) {
            return failures.any() && losses.length > 0 ? random -> safest(failures, random) : null;
        }
        int recent = modelledResults - RefitSchedule.lastFactorization(modelledResults);
        long recentSuccesses = training.stream()
                .skip(training.size() - recent)
                .filter(result -> !result.failed())
                .count();
        Posterior posterior = surrogate.update(modelledResults, succeeded, (int) recentSuccesses, losses);
        RankedPoints ranking = RankedPoints.of(observations, posterior, succeeded);
        long pruned = training.stream()
                .filter(result -> result.kind() == Observation.Kind.PRUNED)
                .count();
        return random -> new PointSelector(observations, posterior, ranking, failures, random)
                .choose((double) pruned / training.size());
    }

    /** Picks the draw least likely to fail. If most points fail, Sobol points take long to give enough values. */
    private double[] safest(FailureModel failures, SplittableRandom random) {
        List<double[]> points = Stream.generate(() -> observations.region().draw(random))
                .limit(DRAWS)
                .toList();
        double[] scores = failures.penalize(points, new double[DRAWS]);
        return points.get(IntStream.range(0, DRAWS).reduce(0, (a, b) -> scores[b] > scores[a] ? b : a));
    }

    @Override
    public Map<String, List<Double>> state() {
        return surrogate.state();
    }

    @Override
    public void restore(Map<String, List<Double>> state) {
        surrogate.restore(state);
        modelledResults = -1;
    }
}
