package org.blocktune.worker.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.util.List;
import java.util.Map;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;
import org.blocktune.model.objective.ObjectiveSpec.Restarts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the tables, {@code ~} ends a line. */
class MeanOfLastAndRecordTest {
    private static Transcript meanOfTwo(Restarts restarts) {
        return new Transcript("loss", false, new ReadingRules(List.of(), null, null, false, 2, restarts));
    }

    private static Transcript recording(ReadingRules rules, String... names) {
        return new Transcript(new WantedMetrics("loss", false, rules, List.of(names)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        step=1 loss=nan~step=2 loss=0.1~step=3 loss=0.2 | AUTO | 0.15
        epoch=1 loss=9~epoch=1 loss=1~epoch=2 loss=9~epoch=2 loss=3 | AUTO | 2.0
        step=1 loss=1~step=2 loss=3~final loss=9 | AUTO | 2.0
        step=1 val loss=1~step=2 val loss=3~final loss=9 | AUTO | 2.0
        loss=9~loss=1~loss=3 | AUTO | 2.0
        loss=9~loss=1~loss=3~final loss=7 | AUTO | 2.0
        loss=0.29100698232650757 | AUTO | 0.29100698232650757
        Fold 1~epoch=1 loss=9~epoch=2 loss=1~epoch=3 loss=3~Fold 2~epoch=1 loss=9~epoch=2 loss=5~epoch=3 loss=7 | AUTO | 4.0
        epoch=1 loss=1~epoch=2 loss=3~epoch=1 loss=5~epoch=2 loss=7 | LAST | 6.0
        epoch=1 loss=1~epoch=2 loss=3~epoch=1 loss=5~epoch=2 loss=7~mean loss=9 | AUTO | 9.0
        step=1 loss=1~step=2 loss=nan~step=3 loss=3 | AUTO | not a finite number, on line 2
        step=1 loss=1~step=2 loss=0,5~step=3 loss=3 | AUTO | cannot be read as a number, on line 2
        step=1 loss=1~step=2 loss=3~step=3 loss=None | AUTO | cannot be read as a number, on line 3
        """)
    void theResultIsTheMeanOfTheLastSteps(String output, Restarts restarts, String expected) {
        Outcome outcome = meanOfTwo(restarts).feed(output.replace('~', '\n')).outcome();
        if (outcome.value() == null) {
            assertThat(outcome.error()).contains(expected);
        } else {
            assertThat(outcome.value()).hasToString(expected);
        }
    }

    @Test
    void pruningSeesTheStepsThemselves() {
        Transcript transcript = meanOfTwo(Restarts.AUTO).feed("step=1 loss=1\nstep=2 loss=3 acc=0.5\n");
        Outcome outcome = transcript.outcome();
        assertThat(transcript.reports).containsExactly("1.0:1.0", "2.0:3.0");
        assertThat(outcome.metrics()).containsEntry("acc", 0.5);
        assertThat(outcome.line()).startsWith("the mean of 2 values");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        test_acc | test_acc=0.1~loss=1~test_acc=0.2 | 0.2
        test_acc | Namespace(test_acc=None)~loss=1 test_acc=0.1~test_acc: 0.2~test_acc is fine | 0.2
        test_acc | loss=1~│ test_acc │ 0.3 │ | 0.3
        test.acc | loss=1~{"test": {"acc": 0.3}} | 0.3
        test acc | loss=1~test acc: 0.3~train acc: 0.9 | 0.3
        test_acc | test_acc=0.1~test_acc=nan~loss=1 |
        acc | test_acc=0.1~loss=1 |
        """)
    void aRecordedNameHasItsLastValueFromAnyLine(String name, String output, Double value) {
        Outcome outcome = recording(ReadingRules.DEFAULT, name)
                .feed(output.replace('~', '\n'))
                .outcome();
        assertThat(outcome.value()).isEqualTo(1.0);
        assertThat(outcome.metrics().get(name)).isEqualTo(value);
    }

    @Test
    void aStepHasTheRecordedValuesSoFarAndTheBestKeepsItsOwn() {
        Transcript transcript = recording(Transcript.rules(null, null, true), "size", "acc")
                .feed("size=7\nstep=1 loss=1 acc=0.5\nstep=2 loss=2 acc=0.4\nsize=8\n");
        assertThat(transcript.latest.metrics().get()).containsAllEntriesOf(Map.of("size", 7.0, "acc", 0.4));
        assertThat(transcript.outcome().metrics()).contains(entry("size", 8.0), entry("acc", 0.5));
    }
}
