package org.blocktune.model.attempt;

import org.jspecify.annotations.Nullable;

/**
 * How a trial's value was obtained. A stored format.
 *
 * @param step the step that gave the value
 * @param printed the number as the command printed it
 * @param split what the output says the value was measured on; null where the user has chosen the lines
 */
public record Readout(
        @Nullable Double step,
        @Nullable String printed,
        @Nullable Split split) {
    public static final Readout UNKNOWN = new Readout(null, null, null);
}
