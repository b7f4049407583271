package org.blocktune.optimizer.bayesian;

import java.nio.DoubleBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.blocktune.optimizer.search.InitialDesign;
import org.blocktune.optimizer.search.Observation;
import org.blocktune.optimizer.search.Observations;
import org.blocktune.optimizer.search.SobolSearch;
import org.blocktune.optimizer.search.Strategy;
import org.blocktune.optimizer.search.UnitCube;
import org.blocktune.optimizer.space.Point;
import org.jspecify.annotations.Nullable;

/** Suggests the {@link InitialDesign} until a {@link Model} can be fitted, then the points that it chooses. */
public final class BayesianSearch implements Strategy {
    private static final int MIN_DESIGN = 5;
    private static final int MAX_DESIGN = 10;
    private static final int DRAWS = 8;

    /** Where trials are pruned, the share that the model does not choose. It can be misled by points that only start well. */
    private static final double DESIGN_SHARE = 0.2;

    private final Observations observations;
    private final UnitCube cube;
    private final SobolSearch sobol;
    private final InitialDesign design;
    private final Model results;
    private final Model curves;

    /** Built from so many results and reports, so that suggestions in a row share one model. */
    private @Nullable Function<SplittableRandom, double[]> policy;

    private int modelledResults;
    private long modelledReports;

    /** For one objective, and no constraints on results. */
    public static BayesianSearch ofLoss(Observations observations) {
        return new BayesianSearch(observations, new ResultModel(observations), new CurveModel(observations));
    }

    /** For results that each have an outcome of so many objectives and constraints. */
    public static BayesianSearch ofFront(Observations observations, int objectives, int constraints) {
        Model model = new FrontModel(observations, objectives, constraints);
        return new BayesianSearch(observations, model, model);
    }

    /** {@code curves} takes over once a trial has been pruned. */
    private BayesianSearch(Observations observations, Model results, Model curves) {
        this.observations = observations;
        cube = observations.cube();
        sobol = new SobolSearch(observations);
        design = new InitialDesign(observations, sobol, true);
        this.results = results;
        this.curves = curves;
    }

    @Override
    public Optional<Point> next(SplittableRandom random) {
        boolean prunes = observations.anyPruned();
        if (modelledResults != observations.results().size() || (prunes && modelledReports != observations.reports())) {
            modelledResults = observations.results().size();
            modelledReports = observations.reports();
            policy = buildPolicy(prunes ? curves : results);
        }
        if (policy == null || (prunes && random.nextDouble() < DESIGN_SHARE)) {
            return design.next(random);
        }
        Point point = cube.decode(policy.apply(random));
        return observations.canSuggest(point) ? Optional.of(point) : sobol.next(random);
    }

    /** Returns null while the results are too few, or too alike, to model. */
    private @Nullable Function<SplittableRandom, double[]> buildPolicy(Model model) {
        List<Observation> training = model.training();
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
        FailureModel failures = new FailureModel(cube.unordered(), training, model::bestFirst);
        Model.Fit fit = model.fit(training);
        if (fit != null) {
            return random -> fit.choose(observations, failures, random);
        }
        return failures.any() && !training.stream().allMatch(Observation::failed)
                ? random -> safest(failures, random)
                : null;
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
        Map<String, List<Double>> state = new HashMap<>(results.state());
        state.putAll(curves.state());
        return state;
    }

    @Override
    public void restore(Map<String, List<Double>> state) {
        results.restore(state);
        curves.restore(state);
        modelledResults = -1;
    }
}
