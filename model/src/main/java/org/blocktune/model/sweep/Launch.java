package org.blocktune.model.sweep;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One run of the coordinator.
 *
 * @param started milliseconds since 1970
 * @param seconds up to its last event, if it runs or has crashed
 * @param blocks how many blocks have joined it
 * @param blockSeconds the sum of the times that its blocks were there
 * @param stopReason null if it runs or has crashed
 */
public record Launch(
        long started,
        double seconds,
        int blocks,
        double blockSeconds,
        @Nullable StopReason stopReason,
        SweepSettings settings) {
    public Launch {
        Objects.requireNonNull(settings);
    }

    /** The launch at a later time, with {@code present} blocks there since its last event. */
    public Launch until(long at, int present, @Nullable StopReason reason) {
        double later = (at - started) / 1e3;
        return new Launch(started, later, blocks, blockSeconds + (later - seconds) * present, reason, settings);
    }

    public Launch withBlocks(int count) {
        return new Launch(started, seconds, count, blockSeconds, stopReason, settings);
    }
}
