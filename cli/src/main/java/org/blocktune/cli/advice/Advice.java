package org.blocktune.cli.advice;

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
public record Advice(Kind kind, String text) {
    /** The rule that gave it. Scripts see these names in {@code status --json}. */
    public enum Kind {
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

    /** All that the evidence supports, the most pressing first. */
    public static List<Advice> from(SweepAnalysis evidence) {
        Optional<FailurePatterns.Region> region = FailurePatterns.region(evidence);
        return Stream.of(
                        FailurePatterns.host(evidence).stream(),
                        region.map(FailurePatterns.Region::advice).stream(),
                        Plateau.constant(evidence).stream(),
                        Ranges.crowdedBounds(evidence).stream(),
                        Plateau.flat(evidence).stream(),
                        Ranges.unimportant(
                                evidence,
                                region.map(FailurePatterns.Region::parameters).orElse(List.of()))
                                .stream())
                .flatMap(some -> some)
                .toList();
    }
}
