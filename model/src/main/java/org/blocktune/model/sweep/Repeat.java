package org.blocktune.model.sweep;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.Objects;

/**
 * Which of a point's several runs a trial is. A stored format.
 *
 * @param point the id of the first trial at the point
 * @param index from 0, among the point's runs of this purpose
 * @param of how many such runs the point is to have; 0 in a race, where that is not known
 */
public record Repeat(int point, Purpose purpose, int index, int of) {
    public enum Purpose {
        /** One of the {@code repeats}, whose mean is the point's result. */
        SEARCH,
        /** Decides which of the points that tie become finalists. */
        RACE,
        /** A finalist's run on a fresh seed. */
        CONFIRM;

        @JsonValue
        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Repeat {
        Objects.requireNonNull(purpose);
    }

    /** The same for every point, and different for each purpose and index. */
    public long seed(long sweepSeed) {
        return TrialRecord.seedOf(
                sweepSeed,
                switch (purpose) {
                    case SEARCH -> index;
                    case CONFIRM -> -1 - index;
                    case RACE -> Integer.MIN_VALUE + index;
                });
    }

    /** What {@code {repeat}} is. It stays below {@code repeats}, where that is given, since it may choose a fold. */
    public int fold(int repeats) {
        return repeats > 1 ? index % repeats : index;
    }
}
