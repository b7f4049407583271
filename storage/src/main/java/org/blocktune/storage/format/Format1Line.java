package org.blocktune.storage.format;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.blocktune.model.attempt.Readout;
import org.blocktune.model.state.Event;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.model.sweep.WarmStartResult;
import org.blocktune.optimizer.OptimizerState;
import org.jspecify.annotations.Nullable;

/**
 * A journal line of format 1, bound without a tree.
 *
 * @param event one of the records here, or an {@link Event} where that has not changed
 */
public record Format1Line(
        long n,

        @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
        @JsonSubTypes({
            @JsonSubTypes.Type(value = Format1Line.OldRestored.class, name = "restored"),
            @JsonSubTypes.Type(value = Format1Line.OldLaunched.class, name = "launched"),
            @JsonSubTypes.Type(value = Format1Line.OldStarted.class, name = "started"),
            @JsonSubTypes.Type(value = Event.Reported.class, name = "reported"),
            @JsonSubTypes.Type(value = Format1Line.OldFinished.class, name = "finished"),
            @JsonSubTypes.Type(value = Event.Interrupted.class, name = "interrupted"),
            @JsonSubTypes.Type(value = Event.Clocked.class, name = "clocked"),
            @JsonSubTypes.Type(value = Event.Stopped.class, name = "stopped")
        })
        Object event) {
    /** Its snapshot is skipped here, since that is read a trial at a time. */
    record OldRestored() {}

    record OldLaunched(
            long at,
            JsonNode definition,
            int blocks,
            @Nullable String loaded,
            @Nullable List<WarmStartResult> evidence) {}

    record OldStarted(
            long at,
            int trial,
            Map<String, Object> params,
            int block,
            List<Integer> ranks,
            List<String> hosts,
            List<String> gpus,
            @Nullable OptimizerState optimizer) {}

    record OldFinished(
            long at,
            int trial,
            TrialState state,
            @Nullable Double value,
            Map<String, Double> metrics,
            @Nullable String error,
            double seconds,
            int batch,
            @Nullable Readout readout) {}

    public Format1Line {
        Objects.requireNonNull(event);
    }

    public boolean holdsSnapshot() {
        return event instanceof OldRestored;
    }
}
