package org.blocktune.report.advice;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One finding, and what to do about it.
 *
 * @param text a sentence or two; it may hold users' text
 */
public record Advice(Topic kind, String text) {
    /** What it is about. Scripts see these names in {@code status --json}. */
    public enum Topic {
        FAILING_HOST,
        FAILING_REGION,
        CONSTANT,
        BOUND,
        FLAT,
        UNIMPORTANT;

        @JsonValue
        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** All the advice that the results support, the most urgent first. */
    public static List<Advice> from(SweepAnalysis analysis) {
        Optional<FailurePatterns.FailingRegion> region = FailurePatterns.region(analysis);
        List<Advice> all = Stream.of(
                        FailurePatterns.host(analysis).stream(),
                        region.map(FailurePatterns.FailingRegion::advice).stream(),
                        PlateauAdvice.constant(analysis).stream(),
                        RangeAdvice.crowdedBounds(analysis).stream(),
                        PlateauAdvice.flat(analysis).stream(),
                        RangeAdvice.unimportant(
                                analysis,
                                region.map(FailurePatterns.FailingRegion::parameters)
                                        .orElse(List.of()))
                                .stream())
                .flatMap(some -> some)
                .toList();
        // The rest is drawn from the first metric alone, and could advise giving up the others.
        return analysis.history().ranking().criteria().isEmpty()
                ? all
                : all.stream()
                        .filter(advice -> advice.kind() == Topic.FAILING_HOST || advice.kind() == Topic.FAILING_REGION)
                        .toList();
    }
}
