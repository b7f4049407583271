package org.blocktune.model.state;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import java.util.Map;
import org.blocktune.model.attempt.CurveShape;
import org.blocktune.model.attempt.Readout;
import org.blocktune.model.attempt.Step;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.model.sweep.WarmStartResult;
import org.blocktune.optimizer.OptimizerState;
import org.jspecify.annotations.Nullable;

/** One line of the journal. {@code at} is in milliseconds since 1970. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Event.Restored.class, name = "restored"),
    @JsonSubTypes.Type(value = Event.Launched.class, name = "launched"),
    @JsonSubTypes.Type(value = Event.Started.class, name = "started"),
    @JsonSubTypes.Type(value = Event.Reported.class, name = "reported"),
    @JsonSubTypes.Type(value = Event.Finished.class, name = "finished"),
    @JsonSubTypes.Type(value = Event.Interrupted.class, name = "interrupted"),
    @JsonSubTypes.Type(value = Event.Clocked.class, name = "clocked"),
    @JsonSubTypes.Type(value = Event.Stopped.class, name = "stopped")
})
public sealed interface Event {
    /** The first event of a journal that goes on from a snapshot. */
    record Restored(Snapshot snapshot) implements Event {}

    /**
     * A coordinator started. Trials that the last one left running are now interrupted.
     *
     * @param loaded the snapshot that it went on from, if it is a resume
     * @param evidence the warm start's results; null where they are those of the last launch
     */
    record Launched(
            long at,
            SweepSettings definition,
            int blocks,
            @Nullable String loaded,
            @Nullable List<WarmStartResult> evidence)
            implements Event {}

    /**
     * An attempt began. The optimizer's state is in the same event as its suggestion, so that no cut can part them.
     *
     * @param optimizer null where it has not changed
     */
    record Started(
            long at,
            int trial,
            Map<String, Object> params,
            int block,
            List<Integer> ranks,
            List<String> hosts,
            List<String> gpus,
            @Nullable OptimizerState optimizer)
            implements Event {}

    /**
     * More of a trial's curve.
     *
     * @param restart whether these are an attempt's first steps, which replace the same and later steps of earlier attempts
     * @param shape of the whole curve. Steps of another series than the trial has replace all its steps.
     */
    record Reported(
            int trial,
            List<Step> steps,
            boolean restart,
            @Nullable CurveShape shape) implements Event {}

    /**
     * A trial is complete, pruned or failed.
     *
     * @param batch the index of the group of complete trials that the optimizer is told together
     */
    record Finished(
            long at,
            int trial,
            TrialState state,
            @Nullable Double value,
            Map<String, Double> metrics,
            @Nullable String error,
            double seconds,
            int batch,
            @Nullable Readout readout)
            implements Event {}

    /** A running trial ended without a result, or a failed one was found not to be at fault. It will run again. */
    record Interrupted(long at, int trial, Cause cause, String error, double seconds) implements Event {}

    /** The launch is still alive, and its optimizer has worked {@code optimizerSeconds} more. */
    record Clocked(long at, double optimizerSeconds) implements Event {}

    record Stopped(long at, StopReason reason) implements Event {}

    /** Why a trial was interrupted. */
    enum Cause {
        /** The job, or one of its ranks, was told to stop. */
        STOPPED,
        /** A rank fell silent while it ran. */
        RANK_LOST,
        /** It failed on a block where everything fails. */
        BLOCK_SUSPECT,
        /** It failed in a launch where everything failed. */
        REFUNDED
    }
}
