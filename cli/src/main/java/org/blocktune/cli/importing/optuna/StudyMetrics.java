package org.blocktune.cli.importing.optuna;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.blocktune.cli.importing.draft.ImportDraft;
import org.blocktune.cli.importing.draft.ImportRequest;
import org.blocktune.model.BadInputException;
import org.blocktune.model.Json;
import org.blocktune.optimizer.Goal;
import org.blocktune.report.format.Formats;

/**
 * The names of a study's objectives, and the one that the sweep tunes.
 *
 * @param index that one's place among a trial's values
 */
record StudyMetrics(List<String> names, int index, Goal goal) {
    static final String NAMES_ATTRIBUTE = "study:metric_names";

    String name() {
        return names.get(index);
    }

    /** {@code --metric} picks an objective by its name, or else names the first. */
    static StudyMetrics of(Study study, ImportRequest request, ImportDraft draft) {
        int count = study.directions.size();
        if (count == 0) {
            throw new BadInputException(request.source() + ": the study '" + study.name
                    + "' has no direction, so it is damaged. Restore the file from a copy.");
        }
        JsonNode stored = study.systemAttributes.getOrDefault(NAMES_ATTRIBUTE, Json.MAPPER.missingNode());
        List<String> names = new ArrayList<>(IntStream.range(0, count)
                .mapToObj(i -> stored.path(i)
                        .asText(count == 1 ? "value" : "value_" + i)
                        .strip())
                .toList());
        String wanted = request.metric();
        int index = Math.max(0, names.indexOf(wanted));
        if (wanted != null && !names.contains(wanted)) {
            if (count > 1 && stored.isArray()) {
                throw new BadInputException("the study has no objective '" + wanted + "'. Give --metric one of "
                        + ImportDraft.some(names) + ".");
            }
            if (stored.isArray()) {
                draft.differs("The study calls its metric " + names.get(0) + ". Here it is " + wanted + ".");
            }
            names.set(0, wanted);
        } else if (wanted == null && !stored.isArray()) {
            draft.differs("The study does not name its metric, so it is called " + names.get(0) + ". If the script"
                    + " prints another name, import it again with --metric NAME.");
        }
        StudyMetrics metrics = new StudyMetrics(List.copyOf(names), index, study.directions.get(index));
        if (request.goal() != null && request.goal() != metrics.goal) {
            throw new BadInputException("the study is to " + Formats.goal(metrics.goal) + " " + metrics.name()
                    + ". Leave out --" + Formats.goal(request.goal()) + ".");
        }
        if (count > 1) {
            draft.differs(
                    "The study has " + count + " objectives, and a sweep has one. This one tunes " + metrics.name()
                            + " alone; the warm start keeps the values of " + ImportDraft.some(metrics.others())
                            + " too. To tune another, import it again with --metric NAME.");
        }
        return metrics;
    }

    List<String> others() {
        return names.stream().filter(other -> !other.equals(name())).toList();
    }
}
