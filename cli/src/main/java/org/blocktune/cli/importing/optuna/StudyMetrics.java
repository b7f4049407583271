package org.blocktune.cli.importing.optuna;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.blocktune.cli.importing.draft.ImportDraft;
import org.blocktune.cli.importing.draft.ImportRequest;
import org.blocktune.model.BadInputException;
import org.blocktune.model.Json;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Objectives;
import org.blocktune.report.format.Formats;

/**
 * A study's objectives.
 *
 * @param names in the order of a trial's values
 * @param tuned those that the sweep tunes, with its first metric first
 */
record StudyMetrics(List<String> names, Map<String, Goal> tuned) {
    static final String NAMES_ATTRIBUTE = "study:metric_names";

    /** That of the first metric. */
    String name() {
        return tuned.keySet().iterator().next();
    }

    Goal goal() {
        return tuned.values().iterator().next();
    }

    /** The first metric's place among a trial's values. */
    int index() {
        return names.indexOf(name());
    }

    /** Those for which a sweep has no room. */
    List<String> untuned() {
        return names.stream().filter(name -> !tuned.containsKey(name)).toList();
    }

    /** {@code --metric} puts named objectives first, or gives names to those that have none. */
    static StudyMetrics of(Study study, ImportRequest request, ImportDraft draft) {
        int count = study.directions.size();
        if (count == 0) {
            throw new BadInputException(request.source() + ": the study '" + study.name
                    + "' has no direction, so it is damaged. Restore the file from a copy.");
        }
        JsonNode stored = study.systemAttributes.getOrDefault(NAMES_ATTRIBUTE, Json.MAPPER.missingNode());
        List<String> names = storedNames(stored, count, draft);
        String option = request.metric();
        List<String> wanted = option == null
                ? List.of()
                : count == 1
                        ? List.of(option)
                        : Stream.of(option.split(",", -1)).map(String::strip).toList();
        if (!names.containsAll(wanted)) {
            rename(names, wanted, stored.isArray(), draft);
        } else if (wanted.isEmpty() && !stored.isArray() && count == 1) {
            draft.differs("The study does not name its metric, so it is called " + names.get(0) + ". If the script"
                    + " prints another name, import it again with --metric NAME.");
        }
        if (count > 1 && !stored.isArray() && wanted.size() < count) {
            draft.differs("The study does not name its objectives, so they are called " + ImportDraft.some(names)
                    + ". If the script prints other names, import it again with --metric NAME,NAME.");
        }
        Map<String, Goal> tuned = new LinkedHashMap<>();
        Stream.concat(wanted.stream(), names.stream())
                .distinct()
                .limit(Objectives.MAX_GOALS)
                .forEach(name -> tuned.put(name, study.directions.get(names.indexOf(name))));
        StudyMetrics metrics = new StudyMetrics(List.copyOf(names), tuned);
        if (request.goal() != null && request.goal() != metrics.goal()) {
            throw new BadInputException("the study is to " + Formats.goal(metrics.goal()) + " " + metrics.name()
                    + ". Leave out --" + Formats.goal(request.goal()) + ".");
        }
        if (count > Objectives.MAX_GOALS) {
            draft.differs("The study has " + count + " objectives, and a sweep has at most " + Objectives.MAX_GOALS
                    + ". This one does not tune " + ImportDraft.some(metrics.untuned())
                    + ", whose values the warm start keeps. To choose, import it again with --metric NAME,NAME.");
        }
        return metrics;
    }

    /** The names under {@code metrics} must differ, and may hold no comma or colon. */
    private static List<String> storedNames(JsonNode stored, int count, ImportDraft draft) {
        List<String> names = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            String own =
                    stored.path(i).asText(count == 1 ? "value" : "value_" + i).strip();
            String name = count == 1 ? own : own.replaceAll("[,:]", "_");
            while (count > 1 && (name.isEmpty() || names.contains(name))) {
                name += "_" + i;
            }
            if (!name.equals(own)) {
                draft.differs("The objective '" + own + "' is called " + name + " here.");
            }
            names.add(name);
        }
        return names;
    }

    private static void rename(List<String> names, List<String> wanted, boolean named, ImportDraft draft) {
        if (named && names.size() > 1) {
            throw new BadInputException("the study has no objective '"
                    + wanted.stream()
                            .filter(name -> !names.contains(name))
                            .findFirst()
                            .orElseThrow()
                    + "'. Give --metric one of " + ImportDraft.some(names) + ".");
        } else if (named) {
            draft.differs("The study calls its metric " + names.get(0) + ". Here it is " + wanted.get(0) + ".");
        }
        for (int i = 0; i < Math.min(wanted.size(), names.size()); i++) {
            names.set(i, wanted.get(i));
        }
        if (wanted.size() > names.size() || Set.copyOf(names).size() < names.size()) {
            throw new BadInputException("the study has " + names.size()
                    + " objectives. Give --metric a different name for each, with commas between.");
        }
    }
}
