package org.blocktune.model.sweep;

import org.jspecify.annotations.Nullable;

/**
 * One run of the coordinator.
 *
 * @param started milliseconds since 1970
 * @param seconds up to its last event, if it runs or has crashed
 * @param stopReason null if it runs or has crashed
 */
public record Launch(
        long started, double seconds, int blocks, @Nullable StopReason stopReason) {}
