package org.blocktune.optimizer.importance;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;

/**
 * How much each parameter explains of the order of some results.
 *
 * <p>A random forest learns each result's rank, so one diverged trial weighs no more than any other poor one. A
 * parameter's share is how much worse the forest predicts results that it has not seen once that parameter is shuffled
 * among them (Breiman, "Random Forests", 2001). The share describes the points that were tried, not the whole space.
 *
 * @param shares by parameter, largest first; they sum to 1, or are all 0 if none helps to predict
 * @param fit R² on results that the forest has not seen: 1 is perfect, and 0 or less is no better than the mean, in
 *     which case the shares are noise
 * @param results how many results the forest was given
 */
public record Importance(Map<String, Double> shares, double fit, int results) {
    /** More results barely move the shares, so a sample of this size bounds the cost. */
    private static final int SAMPLE = 1000;

    public Importance {
        shares = Collections.unmodifiableMap(new LinkedHashMap<>(shares));
    }

    /** The fewest results from which {@link #estimate} answers. */
    public static int resultsNeeded(int parameters) {
        return Math.max(20, 3 * parameters);
    }

    /**
     * Estimates from results, leaving out those that are NaN. The same arguments give the same answer. Thread-safe.
     *
     * @param values one for each point; the goal makes no difference
     * @return empty with too few results, or if all are equal
     * @throws IllegalArgumentException if the lists differ in length
     */
    public static Optional<Importance> estimate(List<Point> points, List<Double> values, long seed) {
        return estimate(List.of(), points, values, seed);
    }

    /**
     * The same, given the parameters, which say whether a choice has an order. Without them, numbers have one and
     * nothing else does.
     */
    public static Optional<Importance> estimate(
            List<Parameter> parameters, List<Point> points, List<Double> values, long seed) {
        if (points.size() != values.size()) {
            throw new IllegalArgumentException(points.size() + " points, but " + values.size() + " values");
        }
        Random random = new Random(seed);
        List<Integer> rows = IntStream.range(0, points.size())
                .filter(i -> !values.get(i).isNaN())
                .boxed()
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(rows, random);
        List<String> names = rows.stream()
                .limit(SAMPLE)
                .flatMap(i -> points.get(i).values().keySet().stream())
                .distinct()
                .toList();
        int needed = resultsNeeded(names.size());
        if (names.isEmpty() || rows.size() < needed) {
            return Optional.empty();
        }
        List<Integer> sample = rows.subList(0, Math.min(rows.size(), Math.max(SAMPLE, needed)));
        if (sample.stream().map(i -> values.get(i) + 0.0).distinct().count() < 2) {
            return Optional.empty();
        }
        CrossValidation validation = CrossValidation.of(
                Features.of(
                        names,
                        parameters,
                        sample.stream().map(points::get).toList(),
                        sample.stream().mapToDouble(values::get).toArray(),
                        random),
                random);
        return Optional.of(new Importance(shares(names, validation.errorIncrease()), validation.fit(), sample.size()));
    }

    private static Map<String, Double> shares(List<String> names, double[] errorIncrease) {
        double total = IntStream.range(0, names.size())
                .mapToDouble(j -> Math.max(0, errorIncrease[j]))
                .sum();
        Map<String, Double> shares = new LinkedHashMap<>();
        IntStream.range(0, names.size())
                .boxed()
                .sorted(Comparator.comparingDouble(j -> -errorIncrease[j]))
                .forEachOrdered(j -> shares.put(names.get(j), errorIncrease[j] > 0 ? errorIncrease[j] / total : 0));
        return shares;
    }
}
