package org.blocktune.model.sweep;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import org.blocktune.model.attempt.CurveShape;
import org.blocktune.model.attempt.Readout;
import org.blocktune.model.attempt.Step;
import org.blocktune.model.secret.Redactor;
import org.jspecify.annotations.Nullable;

/**
 * A trial, as of its latest attempt.
 *
 * @param value the result of a complete trial, or the last report of a pruned one
 * @param error why it failed or was interrupted: the cause on the first line, and details below
 * @param block -1 where the file does not say
 * @param hosts each host once
 * @param gpus each as its rank's host knows it
 * @param started milliseconds since 1970; 0 where the file does not say
 * @param seconds 0 while it runs
 * @param earlier its earlier attempts
 * @param seed null where the file does not say
 * @param shape of its steps; null where the file does not say
 */
public record TrialRecord(
        int id,
        TrialState state,
        Map<String, Object> params,
        @Nullable Double value,
        Map<String, Double> metrics,
        List<Step> steps,
        @Nullable String error,
        int block,
        List<Integer> ranks,
        List<String> hosts,
        List<String> gpus,
        int attempts,
        long started,
        double seconds,
        List<Span> earlier,
        @Nullable Long seed,
        Readout readout,
        @Nullable CurveShape shape) {
    /** The error of a trial that was cut short because the whole job stopped. */
    public static final String JOB_STOPPED = "the job was stopped";

    /** When and where an attempt ran. */
    public record Span(int block, long started, double seconds) {}

    public TrialRecord {
        readout = Objects.requireNonNullElse(readout, Readout.UNKNOWN); // A stored trial need not have one.
        if (state == TrialState.PRUNED && readout.step() == null && !steps.isEmpty()) {
            readout = new Readout(steps.get(steps.size() - 1).step(), null, null);
        }
    }

    /** From 0 to 2^31 - 1, which every library takes. Stored sweeps rely on this formula. */
    public static long seedOf(long sweepSeed, int trial) {
        return new SplittableRandom(new SplittableRandom(sweepSeed).nextLong() + trial).nextInt(Integer.MAX_VALUE);
    }

    /** A trial that was read from a file: with no secret in its error, and with its seed if the file has none. */
    public TrialRecord asLoaded(Redactor redactor, long sweepSeed) {
        return new TrialRecord(
                id,
                state,
                params,
                value,
                metrics,
                steps,
                error == null ? null : redactor.redact(error),
                block,
                ranks,
                hosts,
                gpus,
                attempts,
                started,
                seconds,
                earlier,
                seed != null ? seed : seedOf(sweepSeed, id),
                readout,
                shape);
    }

    public TrialRecord withSteps(List<Step> curve, @Nullable CurveShape curveShape) {
        return new TrialRecord(
                id,
                state,
                params,
                value,
                metrics,
                curve,
                error,
                block,
                ranks,
                hosts,
                gpus,
                attempts,
                started,
                seconds,
                earlier,
                seed,
                readout,
                curveShape);
    }
}
