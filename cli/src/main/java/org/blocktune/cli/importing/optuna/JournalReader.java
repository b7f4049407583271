package org.blocktune.cli.importing.optuna;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.blocktune.cli.importing.optuna.Study.State;
import org.blocktune.cli.importing.optuna.Study.Suggestion;
import org.blocktune.cli.importing.optuna.Study.Trial;
import org.blocktune.model.BadInputException;
import org.blocktune.optimizer.Goal;
import org.jspecify.annotations.Nullable;

/**
 * Replays the file of Optuna's {@code JournalStorage}: one operation a line, in JSON. The journal also holds operations
 * that Optuna refused, such as a second study of one name or a change to a finished trial. They change nothing, and take
 * no id.
 */
final class JournalReader {
    /** In the order of their codes. */
    private enum Operation {
        CREATE_STUDY,
        DELETE_STUDY,
        SET_STUDY_USER_ATTRIBUTE,
        SET_STUDY_SYSTEM_ATTRIBUTE,
        CREATE_TRIAL,
        SET_PARAM,
        SET_STATE,
        SET_INTERMEDIATE_VALUE,
        SET_TRIAL_USER_ATTRIBUTE,
        SET_TRIAL_SYSTEM_ATTRIBUTE
    }

    private record TrialOfStudy(Study study, Trial trial) {}

    private record ParameterOfStudy(Study study, String name) {}

    private final Path file;
    private final Map<Long, Study> studiesById = new HashMap<>();
    private final Map<String, Study> studiesByName = new LinkedHashMap<>();
    /** A trial's id is its index here. */
    private final List<TrialOfStudy> trials = new ArrayList<>();

    private final Map<ParameterOfStudy, Distribution> firstDistributions = new HashMap<>();
    private final Map<String, Distribution> parsed = new HashMap<>();
    private long studiesCreated;

    private JournalReader(Path file) {
        this.file = file;
    }

    static Study read(Path file, @Nullable String wanted) {
        JournalReader reader = new JournalReader(file);
        List<String> skipped;
        try {
            skipped = reader.replay();
        } catch (IOException e) {
            throw new BadInputException(file + " cannot be read: " + e.getMessage(), e);
        }
        String name = Study.choose(file, List.copyOf(reader.studiesByName.keySet()), wanted);
        Study study = Objects.requireNonNull(reader.studiesByName.get(name));
        study.skipped.addAll(skipped);
        return study;
    }

    /** Returns a sentence on a half-written last line, if there is one. */
    private List<String> replay() throws IOException {
        long line = 0;
        boolean inOperation = false;
        try (JsonParser parser = Study.JSON.createParser(Files.newInputStream(file))) {
            while (parser.nextToken() != null) {
                line = parser.currentTokenLocation().getLineNr();
                inOperation = true;
                apply(parser.readValueAsTree());
                inOperation = false;
            }
            return List.of();
        } catch (JsonProcessingException e) {
            line = inOperation || e.getLocation() == null
                    ? line
                    : e.getLocation().getLineNr();
            if (line < lastLine()) {
                throw damaged(line, "it is not JSON", e);
            }
            return List.of("Line " + line + ", the journal's last, is half-written, and is left out. Optuna was writing"
                    + " it, or was stopped as it did.");
        } catch (IllegalArgumentException e) {
            throw damaged(line, String.valueOf(e.getMessage()), e);
        }
    }

    private BadInputException damaged(long line, String cause, Exception e) {
        return new BadInputException(
                file + ":" + line + ": this line of the Optuna journal is damaged: " + cause
                        + ". Restore the file, or import a copy that ends before this line.",
                e);
    }

    /** The number of the last line that is not blank. */
    private long lastLine() throws IOException {
        long line = 1;
        long last = 1;
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            byte[] bytes = new byte[1 << 16];
            for (int length = in.read(bytes); length > 0; length = in.read(bytes)) {
                for (int i = 0; i < length; i++) {
                    line += bytes[i] == '\n' ? 1 : 0;
                    last = bytes[i] > ' ' ? line : last;
                }
            }
        }
        return last;
    }

    private void apply(JsonNode entry) {
        Operation operation = constant(Operation.values(), entry, "op_code");
        if (operation == Operation.CREATE_STUDY) {
            createStudy(entry);
        } else if (operation.compareTo(Operation.CREATE_TRIAL) <= 0) {
            long id = number(entry, "study_id").longValue();
            Study study = studiesById.get(id);
            if (study != null) {
                applyToStudy(operation, id, study, entry);
            }
        } else {
            long id = number(entry, "trial_id").longValue();
            TrialOfStudy target = id >= 0 && id < trials.size() ? trials.get((int) id) : null;
            if (target != null && (target.trial.state == State.RUNNING || target.trial.state == State.WAITING)) {
                applyToTrial(operation, target.study, target.trial, entry);
            }
        }
    }

    private void createStudy(JsonNode entry) {
        Study study = new Study(entry.path("study_name").asText());
        entry.path("directions")
                .forEach(code -> study.directions.add(code.asInt() == 2 ? Goal.MAXIMIZE : Goal.MINIMIZE));
        if (studiesByName.putIfAbsent(study.name, study) == null) {
            studiesById.put(studiesCreated++, study);
        }
    }

    private void applyToStudy(Operation operation, long id, Study study, JsonNode entry) {
        switch (operation) {
            case DELETE_STUDY -> {
                studiesById.remove(id);
                studiesByName.remove(study.name);
            }
            case SET_STUDY_USER_ATTRIBUTE -> entry.path("user_attr").forEachEntry(study.userAttributes::put);
            case SET_STUDY_SYSTEM_ATTRIBUTE -> entry.path("system_attr").forEachEntry(study.systemAttributes::put);
            default -> createTrial(study, entry);
        }
    }

    /** A trial that is enqueued, added or copied comes with all that it has. */
    private void createTrial(Study study, JsonNode entry) {
        if (trials.size() == Study.MAX_TRIALS) {
            throw Study.tooManyTrials(file);
        }
        State state = entry.has("state") ? constant(State.values(), entry, "state") : State.RUNNING;
        Trial trial = new Trial(study.trials.size(), state);
        entry.path("params").forEachEntry((name, stored) -> {
            Distribution distribution = distribution(entry.path("distributions").path(name));
            firstDistributions.putIfAbsent(new ParameterOfStudy(study, name), distribution);
            trial.params.put(name, new Suggestion(distribution, distribution.value(stored.asDouble(Double.NaN))));
        });
        if (entry.path("value").isNumber()) {
            trial.values.add(entry.path("value").doubleValue());
        }
        setValues(trial, entry);
        entry.path("user_attrs").forEachEntry(trial::setUserAttribute);
        entry.path("system_attrs").forEachEntry(trial.systemAttributes::put);
        study.hasIntermediateValues |= !entry.path("intermediate_values").isEmpty();
        study.trials.add(trial);
        trials.add(new TrialOfStudy(study, trial));
    }

    private void applyToTrial(Operation operation, Study study, Trial trial, JsonNode entry) {
        switch (operation) {
            case SET_PARAM -> {
                String name = entry.path("param_name").asText();
                Distribution distribution = distribution(entry.path("distribution"));
                Distribution first = firstDistributions.putIfAbsent(new ParameterOfStudy(study, name), distribution);
                if (first == null || first.isCompatibleWith(distribution)) {
                    double stored = number(entry, "param_value_internal").doubleValue();
                    trial.params.put(name, new Suggestion(distribution, distribution.value(stored)));
                }
            }
            case SET_STATE -> {
                trial.state = constant(State.values(), entry, "state");
                setValues(trial, entry);
            }
            case SET_INTERMEDIATE_VALUE -> study.hasIntermediateValues = true;
            case SET_TRIAL_USER_ATTRIBUTE -> entry.path("user_attr").forEachEntry(trial::setUserAttribute);
            default -> entry.path("system_attr").forEachEntry(trial.systemAttributes::put);
        }
    }

    private static void setValues(Trial trial, JsonNode entry) {
        if (entry.path("values").isArray()) {
            trial.values.clear();
            entry.path("values").forEach(value -> trial.values.add(value.asDouble(Double.NaN)));
        }
    }

    private Distribution distribution(JsonNode json) {
        return parsed.computeIfAbsent(json.asText(), Distribution::parse);
    }

    private static JsonNode number(JsonNode entry, String key) {
        if (!entry.path(key).isNumber()) {
            throw new IllegalArgumentException("it has no number as " + key);
        }
        return entry.path(key);
    }

    private static <T> T constant(T[] constants, JsonNode entry, String key) {
        long code = number(entry, key).longValue();
        if (code < 0 || code >= constants.length) {
            throw new IllegalArgumentException("its " + key + " is " + code + ", which Optuna 4.8 does not have");
        }
        return constants[(int) code];
    }
}
