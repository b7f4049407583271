package org.blocktune.cli.importing.optuna;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Predicate;
import org.blocktune.cli.importing.draft.ImportDraft;
import org.blocktune.cli.importing.draft.ImportRequest;
import org.blocktune.cli.importing.optuna.Distribution.Choices;
import org.blocktune.cli.importing.optuna.Distribution.Range;
import org.blocktune.cli.importing.optuna.Study.State;
import org.blocktune.cli.importing.optuna.Study.Suggestion;
import org.blocktune.cli.importing.optuna.Study.Trial;
import org.junit.jupiter.api.Test;

/** Studies of random trials, in which {@code x} is suggested last, and only where a rule holds. */
class StudyConditionsTest {
    private final Path file = Path.of("s");
    private final ImportDraft draft =
            new ImportDraft(new ImportRequest(file, file, file, null, null, null, List.of()), "");

    @Test
    void findsAChoiceAThresholdOneNumberAndTwoTogether() {
        assertThat(when(60, trial -> !is(trial, "model", "svm"))).isEqualTo(Map.of("model", List.of("tree", "net")));
        assertThat(when(60, trial -> layers(trial) > 3)).isEqualTo(Map.of("layers", List.of(4L, 5L)));
        assertThat(when(60, trial -> layers(trial) == 3)).isEqualTo(Map.of("layers", List.of(3L)));
        assertThat(when(60, trial -> is(trial, "model", "net") && layers(trial) <= 2))
                .isEqualTo(Map.of("model", List.of("net"), "layers", List.of(1L, 2L)));
        assertThat(draft.differences()).isEmpty();
    }

    @Test
    void inventsNoRuleWhereNoWhenFits() {
        Random coin = new Random(2);
        assertThat(when(60, trial -> coin.nextBoolean())).isEmpty();
        assertThat(when(60, trial -> is(trial, "model", "net") || layers(trial) == 1))
                .isEmpty();
        assertThat(when(60, trial -> (Double) Objects.requireNonNull(trial.valueOf("lr")) > 0.5))
                .isEmpty();
        assertThat(draft.differences())
                .isNotEmpty()
                .allMatch(line -> line.contains("by no rule that a 'when' can give"));
    }

    @Test
    void saysWhereFewTrialsShowTheRule() {
        assertThat(when(2, trial -> trial.number == 0)).containsKey("model");
        assertThat(String.join("\n", draft.differences()))
                .contains("no finished trial shows whether it is active where model is", "check it against the script");
    }

    private static boolean is(Trial trial, String name, Object value) {
        return value.equals(trial.valueOf(name));
    }

    private static long layers(Trial trial) {
        return (Long) Objects.requireNonNull(trial.valueOf("layers"));
    }

    private Map<String, List<Object>> when(int trials, Predicate<Trial> rule) {
        Map<String, Distribution> space = new LinkedHashMap<>();
        space.put("units", new Range(true, 1, 90, false, 1));
        space.put("lr", new Range(false, 0, 1, false, 0));
        space.put("layers", new Range(true, 1, 5, false, 1));
        space.put("model", new Choices(List.of("svm", "tree", "net"), false));
        Distribution x = new Range(false, 0, 1, false, 0);
        Random random = new Random(1);
        Study study = new Study("s");
        for (int number = 0; number < trials; number++) {
            Trial trial = new Trial(number, State.COMPLETE);
            space.forEach((name, distribution) -> {
                double stored = distribution instanceof Range range
                        ? random.nextDouble(range.low(), range.high() + range.step())
                        : (double) (trial.number % 3);
                trial.params.put(name, new Suggestion(distribution, distribution.value(stored)));
            });
            if (rule.test(trial)) {
                trial.params.put("x", new Suggestion(x, 0.5));
            }
            study.trials.add(trial);
        }
        space.put("x", x);
        return new StudyConditions(study, space, draft).of("x");
    }
}
