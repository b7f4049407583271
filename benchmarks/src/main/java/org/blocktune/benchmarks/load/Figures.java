package org.blocktune.benchmarks.load;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.blocktune.model.sweep.History;

/** What the load benchmarks compute from a sweep. */
final class Figures {
    /** A trial's own time on its block, in seconds. */
    record Stay(int block, double began, double ended) {}

    private Figures() {}

    /** The share of the blocks' time spent in trials, from when all have started until the last trial starts. */
    static double busy(List<Stay> stays) {
        Map<Integer, Double> firsts = stays.stream().collect(Collectors.toMap(Stay::block, Stay::began, Math::min));
        double from = Collections.max(firsts.values());
        double to = stays.stream().mapToDouble(Stay::began).max().orElseThrow();
        double worked = stays.stream()
                .mapToDouble(stay -> Math.max(0, Math.min(to, stay.ended()) - Math.max(from, stay.began())))
                .sum();
        return worked / (firsts.size() * (to - from));
    }

    /** With the search benchmarks' floor. */
    static double regret(History history) {
        return Math.max(
                1e-3, Objects.requireNonNull(history.best().orElseThrow().value()));
    }

    static double geometricMean(List<Double> values) {
        return Math.exp(values.stream().mapToDouble(Math::log).average().orElseThrow());
    }
}
