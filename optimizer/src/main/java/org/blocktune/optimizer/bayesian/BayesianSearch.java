package org.blocktune.optimizer.bayesian;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.blocktune.optimizer.gp.Posterior;
import org.blocktune.optimizer.search.Cube;
import org.blocktune.optimizer.search.Observation;
import org.blocktune.optimizer.search.Observations;
import org.blocktune.optimizer.search.SobolSearch;
import org.blocktune.optimizer.search.Strategy;
import org.blocktune.optimizer.space.Point;
import org.jspecify.annotations.Nullable;

/** The centre, then Sobol points until a model can be fitted, then what the {@link PointSelector} makes of the model. */
public final class BayesianSearch implements Strategy {
    private static final int MIN_DESIGN = 5;
    private static final int MAX_DESIGN = 10;
    private static final int MIN_VALUES = 4;
    private static final int DRAWS = 8;

    private final Observations ledger;
    private final Cube cube;
    private final SobolSearch design;
    private final Archive archive;
    private final Model model;

    /** Chooses by what the first {@link #learned} results say, so a burst of suggestions shares one model. */
    private @Nullable Function<SplittableRandom, double[]> policy;

    private int learned;

    public BayesianSearch(Observations ledger) {
        this.ledger = ledger;
        cube = ledger.cube();
        design = new SobolSearch(ledger);
        archive = new Archive(cube.choices());
        model = new Model(cube.choices());
    }

    @Override
    public Optional<Point> next(SplittableRandom random) {
        if (learned != ledger.results().size()) {
            learned = ledger.results().size();
            policy = learn(archive.held(ledger.results()));
        }
        if (policy == null) {
            return ledger.taken() == 0 ? Optional.of(cube.select(j -> 0.5)) : design.next(random);
        }
        Point point = cube.decode(policy.apply(random));
        return ledger.isTaken(point) ? design.next(random) : Optional.of(point);
    }

    /** Null while the results say nothing about where to look. */
    private @Nullable Function<SplittableRandom, double[]> learn(List<Observation> held) {
        if (held.size() < Math.max(MIN_DESIGN, Math.min(MAX_DESIGN, cube.dimensions() + 1))) {
            return null;
        }
        Failures failures = new Failures(cube.choices(), held);
        List<Observation> succeeded =
                held.stream().filter(result -> !result.failed()).toList();
        double[] losses = Losses.of(succeeded);
        if (losses.length < MIN_VALUES || Arrays.stream(losses).allMatch(loss -> loss == losses[0])) {
            return failures.any() && losses.length > 0 ? random -> safest(failures, random) : null;
        }
        int recent = learned - Schedule.lastFactoring(learned);
        long recentSuccesses = held.stream()
                .skip(held.size() - recent)
                .filter(result -> !result.failed())
                .count();
        Posterior posterior = model.update(learned, succeeded, (int) recentSuccesses, losses);
        Ranking ranking = Ranking.of(cube, posterior, succeeded);
        long pruned = held.stream()
                .filter(result -> result.kind() == Observation.Kind.PRUNED)
                .count();
        return random ->
                new PointSelector(ledger, posterior, ranking, failures, random).choose((double) pruned / held.size());
    }

    /** Where most of the space fails, plain Sobol points would take long to find enough values to fit. */
    private double[] safest(Failures failures, SplittableRandom random) {
        List<double[]> points =
                Stream.generate(() -> cube.draw(random)).limit(DRAWS).toList();
        double[] scores = failures.discount(points, new double[DRAWS]);
        return points.get(IntStream.range(0, DRAWS).reduce(0, (a, b) -> scores[b] > scores[a] ? b : a));
    }

    @Override
    public Map<String, List<Double>> state() {
        return model.state();
    }

    @Override
    public void restore(Map<String, List<Double>> state) {
        model.restore(state);
        learned = -1;
    }
}
