package org.blocktune.cli.importing.optuna;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.blocktune.cli.importing.draft.ImportDraft;
import org.blocktune.model.BadInputException;
import org.blocktune.model.Json;
import org.blocktune.model.Spelling;
import org.blocktune.optimizer.Goal;
import org.jspecify.annotations.Nullable;

/** An Optuna study as either storage holds it. The reader of a storage fills it in. */
final class Study {
    static final int MAX_TRIALS = 100_000;
    /** Python writes NaN and Infinity into JSON. */
    static final ObjectReader JSON = Json.MAPPER.reader().with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS);

    /** In the order of Optuna's own numbers for them. */
    enum State {
        RUNNING,
        COMPLETE,
        PRUNED,
        FAIL,
        WAITING
    }

    /** A trial's value of a parameter, and what it was drawn from. */
    record Suggestion(Distribution distribution, Object value) {}

    static final class Trial {
        final long number;
        final Map<String, Suggestion> params = new LinkedHashMap<>();
        final Map<String, JsonNode> userAttributes = new LinkedHashMap<>();
        final Map<String, JsonNode> systemAttributes = new LinkedHashMap<>();
        /** One for each objective, once it has finished. */
        final List<Double> values = new ArrayList<>();

        State state;

        Trial(long number, State state) {
            this.number = number;
            this.state = state;
        }

        @Nullable
        Object valueOf(String name) {
            Suggestion suggestion = params.get(name);
            return suggestion == null ? null : suggestion.value();
        }

        /** Keeps only a number's value: the others are merely listed, and may be large. */
        void setUserAttribute(String name, JsonNode value) {
            userAttributes.put(name, value.isNumber() ? value : Json.MAPPER.nullNode());
        }
    }

    final String name;
    final List<Goal> directions = new ArrayList<>();
    final Map<String, JsonNode> userAttributes = new LinkedHashMap<>();
    final Map<String, JsonNode> systemAttributes = new LinkedHashMap<>();
    /** Oldest first. */
    final List<Trial> trials = new ArrayList<>();
    /** What the reader had to pass over, in sentences. */
    final List<String> skipped = new ArrayList<>();

    boolean hasIntermediateValues;

    /** Whether it is running with Blocktune's sampler, so that its space is inferred again for each trial. */
    boolean isLive;

    Study(String name) {
        this.name = name;
    }

    List<Trial> inState(State state) {
        return trials.stream().filter(trial -> trial.state == state).toList();
    }

    /** The name of the study to import, of those in a file. {@code wanted} is that of {@code --study}. */
    static String choose(Path file, List<String> names, @Nullable String wanted) {
        String all =
                ImportDraft.some(names.stream().map(name -> "'" + name + "'").toList());
        if (names.isEmpty()) {
            throw new BadInputException(file + " is an Optuna storage with no study in it. Is it the right file?");
        }
        if (wanted == null && names.size() > 1) {
            throw new BadInputException(
                    file + " has " + names.size() + " studies: " + all + ". Choose one with --study NAME.");
        }
        if (wanted != null && !names.contains(wanted)) {
            throw new BadInputException(file + " has no study '" + wanted + "'. "
                    + Spelling.nearest(wanted, names)
                            .map(near -> "Did you mean '" + near + "'?")
                            .orElse("It has " + all + "."));
        }
        return wanted == null ? names.get(0) : wanted;
    }

    static BadInputException tooManyTrials(Path file) {
        return new BadInputException(String.format(
                Locale.ROOT,
                "%s has over %,d trials, the limit. Add the best or the latest of them to a new study with"
                        + " study.add_trials, and import that.",
                file,
                MAX_TRIALS));
    }
}
