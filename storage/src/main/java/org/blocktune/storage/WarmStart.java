package org.blocktune.storage;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.blocktune.model.BadInputException;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.model.sweep.WarmStartResult;

/** Reads an earlier sweep's results. */
public final class WarmStart {
    private WarmStart() {}

    /** The complete trials. Of a file with only {@code tell}, the columns are {@code parameters}, in order. */
    public static List<WarmStartResult> read(Path path, List<String> parameters) {
        History history = OpenedSweep.of(path).history();
        List<String> theirs = history.parameters();
        boolean named = history.sweep() != null
                || history.stopReason() != null
                || !history.launches().isEmpty();
        if (!named && !history.trials().isEmpty() && theirs.size() != parameters.size()) {
            throw new BadInputException("warm_start: the points in " + path + " have " + theirs.size()
                    + " values, but the space has " + parameters.size() + " parameters " + parameters
                    + ". A file with only `tell` needs one column for each, in order.");
        }
        if (named && Collections.disjoint(theirs, parameters)) {
            throw new BadInputException("warm_start: " + path + " tuned " + theirs
                    + ", and none of those is in this space; remove it from warm_start");
        }
        List<WarmStartResult> results = new ArrayList<>();
        for (TrialRecord trial : history.trials()) {
            if (trial.state() == TrialState.COMPLETE && trial.value() != null) {
                Map<String, Object> params = new LinkedHashMap<>();
                trial.params()
                        .forEach((name, value) ->
                                params.put(named ? name : parameters.get(theirs.indexOf(name)), value));
                results.add(new WarmStartResult(params, trial.value()));
            }
        }
        return results;
    }
}
