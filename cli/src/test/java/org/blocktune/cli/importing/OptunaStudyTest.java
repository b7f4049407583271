package org.blocktune.cli.importing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.blocktune.optimizer.space.Parameter.choice;
import static org.blocktune.optimizer.space.Parameter.integer;
import static org.blocktune.optimizer.space.Parameter.real;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.blocktune.cli.Cli;
import org.blocktune.coordinator.Sweep;
import org.blocktune.model.sweep.WarmStartResult;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.space.NullValue;
import org.blocktune.optimizer.space.Point;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The same studies from both storages. {@code write_studies.py} has what each of them ran. */
@ParameterizedClass
@ValueSource(strings = {"studies.db", "studies.log"})
class OptunaStudyTest extends ImportCase {
    private final Path storage;

    OptunaStudyTest(String name) {
        storage = FIXTURES.resolve(name);
    }

    @Test
    void findsTheSpaceItsConditionsAndTheResults() {
        Sweep sweep = imported(storage, "--study", "network");
        assertThat(sweep.space().parameters())
                .containsExactlyInAnyOrder(
                        real("lr", 1e-5, 0.1).logScale(),
                        real("dropout", 0, 0.5).withStep(0.1),
                        choice("norm", NullValue.NULL, "batch", "no"),
                        choice("solver", "adam", "sgd"),
                        choice("nesterov", true, false).when("solver", "sgd"),
                        real("momentum", 0.5, 0.99).when("nesterov", true),
                        integer("layers", 1, 3),
                        integer("units_2", 8, 512).logScale().when("layers", 2, 3),
                        integer("batch", 16, 64).withStep(16));
        assertThat(List.of(sweep.label(), sweep.metric(), sweep.goal()))
                .containsExactly("network", "val_acc", Goal.MAXIMIZE);
        assertThat(printed).doesNotContain("Not imported");
        assertThat(warmStart()).hasSize(20).allSatisfy(result -> {
            assertThat(sweep.space().normalize(result.params()).values()).hasSameSizeAs(result.params());
            double lr = (Double) result.params().get("lr");
            assertThat(result.value()).isCloseTo(1 - Math.abs(Math.log10(lr) + 3) / 10, within(1e-15));
        });
        assertThat(run(0, "check", output().toString())).contains("20 results", "are used", "add objective: {command:");
    }

    @Test
    void givesEachEndingACounterpartOrListsIt() {
        Sweep sweep = imported(storage, "--study", "endings", "--metric", "loss", "--", "python3", "train.py");
        assertThat(warmStart()).extracting(WarmStartResult::value).containsExactly(0.5, 0.25);
        assertThat(sweep.first()).containsExactly(new Point(Map.of("x", 0.125, "kind", NullValue.NULL)));
        assertThat(sweep.space().parameter("kind").conditions()).isEmpty();
        assertListed(
                "2 trials with an infinite value (numbers 1, 2)",
                "1 trial that Optuna pruned (number 3)",
                "1 trial that failed (number 4)",
                "1 trial still marked as running (number 5)",
                "waiting trial 8, {x: 0.75}, which lacks kind",
                "waiting trial 9, {x: 7, kind: a}, whose x is outside the space",
                "user attributes that are no numbers: host",
                "the study's user attributes: dataset",
                "intermediate values",
                "pruning: median");
        assertThat(writtenText()).contains("record: [seconds]");
        assertThat(Cli.json(output().resolveSibling("sweep-optuna.json"))
                        .at("/trials/0/metrics/seconds")
                        .asInt())
                .isEqualTo(3);
        assertThat(run(0, "check", output().toString())).contains("python3 train.py --x=0.125 --kind=None");
    }

    @Test
    void followsEditsAndRangesThatDependOnAParameter() {
        Sweep sweep = imported(storage, "--study", "changes");
        assertThat(sweep.space().parameter("x")).isEqualTo(real("x", 0, 10));
        assertThat(sweep.space().allows(new Point(Map.of("x", 1.0, "old", 0.5, "new", 0.5, "total", 5L, "kept", 6L))))
                .isFalse();
        assertListed(
                "x changed its range at trial 6. The space has the latest, 0.0 to 10.0; together they span 0.0 to 100.0",
                "new first appears in trial 6",
                "old last appears in trial 5",
                "with the constraint kept <= total",
                "too far outside the space");
        assertThat(warmStart()).hasSize(12);
    }

    @Test
    void tunesAllObjectivesAndLeavesOutWhatBrokeAConstraint() {
        Sweep sweep = imported(storage, "--study", "tradeoff");
        assertThat(sweep.goal()).isEqualTo(Goal.MAXIMIZE);
        assertThat(sweep.criteria().objectives()).isEqualTo(Map.of("latency", Goal.MINIMIZE));
        assertThat(warmStart())
                .hasSize(4)
                .allMatch(result -> result.metrics().get("latency")
                        == 100 * (Double) result.params().get("x"));
        assertListed("constraints_func has no counterpart", "1 trial that broke a constraint (number 1)");
        assertThat(imported(storage, "--study", "tradeoff", "--metric", "latency")
                        .goal())
                .isEqualTo(Goal.MINIMIZE);
        assertThat(writtenText()).contains("metrics: {latency: minimize, accuracy: maximize}");
        assertThat(warmStart())
                .hasSize(4)
                .allMatch(result ->
                        result.value() == 100 * (Double) result.params().get("x") && result.value() <= 50);
        assertThat(refusal(storage, "--study", "tradeoff", "--metric", "f1")).contains("one of accuracy, latency");
        assertThat(refusal(storage, "--study", "tradeoff", "--minimize")).contains("is to maximize accuracy");
    }

    @Test
    void usersTextStaysText() {
        Sweep sweep = imported(storage, "--study", "../texts\ntrials: 1");
        List<Object> choices = List.of(
                "a: b # c",
                "1",
                "true",
                "null",
                "line\nbreak",
                "\"${HOME}\"",
                "é",
                List.of(64L, 32L),
                "{\"k\":1}",
                "Infinity");
        assertThat(sweep.space().parameters()).containsExactly(choice("a b: #", choices));
        assertThat(warmStart().stream()
                        .map(result -> result.params().get("a b: #"))
                        .toList())
                .isEqualTo(choices);
        assertThat(sweep.plannedTrials()).isEqualTo(100);
        assertListed("They are JSON text here", "cannot name a folder");
    }

    @Test
    void whatOptunaRefusedChangesNothing() {
        assertThat(imported(storage, "--study", "refused").space().parameters())
                .containsExactly(choice("c", 1, 2).inOrder());
        assertThat(refusal(storage, "--study", "deleted")).contains("has no study 'deleted'");
    }

    @Test
    void needsOneStudyWithTrials() {
        assertThat(refusal(storage)).contains("has 7 studies: 'empty', 'refused', 'network'", "--study NAME");
        assertThat(refusal(storage, "--study", "netwrk")).contains("Did you mean 'network'?");
        assertThat(refusal(storage, "--study", "empty")).contains("the study 'empty' has no trials");
    }

    @Test
    void putsTheParametersIntoTheUsersCommand() {
        String typed = "python3 t.py --lr 0.01 --nesterov --units-2=64 --epochs 3 --norm {norm} --output_dir out";
        Sweep sweep = imported(storage, "--study", "network", "--", typed);
        assertThat(String.join(" ", command(sweep).words()))
                .startsWith(
                        "python3 t.py --lr {lr} {nesterov} --units-2={units_2} --epochs 3 --norm {norm} --output_dir {trial_dir}")
                .contains("--dropout={dropout}", "--solver={solver}", "--momentum={momentum}", "--batch={batch}");
        assertThat(writtenText()).contains("{type: flag, on: --nesterov, when: {solver: [sgd]}}");
        assertThat(run(0, "check", output().toString())).contains("20 results");
    }
}
