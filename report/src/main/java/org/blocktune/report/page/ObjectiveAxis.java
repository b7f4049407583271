package org.blocktune.report.page;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.blocktune.model.sweep.Ranking;
import org.blocktune.optimizer.Goal;
import org.blocktune.report.format.Formats;

/** An objective, as the page gets it. */
record ObjectiveAxis(String name, Goal goal) {
    /** All of them, in the order of {@link Ranking#losses}. */
    static List<ObjectiveAxis> of(Ranking ranking) {
        return Stream.concat(
                        Stream.of(new ObjectiveAxis(ranking.metric(), ranking.goal())),
                        ranking.criteria().objectives().entrySet().stream()
                                .map(other -> new ObjectiveAxis(other.getKey(), other.getValue())))
                .toList();
    }

    @JsonValue
    Map<String, String> json() {
        return new TreeMap<>(Map.of("name", name, "goal", Formats.goal(goal)));
    }
}
