package org.blocktune.cli.sweepfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.blocktune.cli.sweepfile.Samples.FULL;
import static org.blocktune.cli.sweepfile.Samples.SPACE;
import static org.blocktune.cli.sweepfile.Samples.read;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.blocktune.coordinator.Sweep;
import org.blocktune.model.BadInputException;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;
import org.blocktune.model.objective.ObjectiveSpec.Restarts;
import org.blocktune.model.objective.ObjectiveSpec.StartRules;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Pruner;
import org.blocktune.optimizer.space.NullValue;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SweepFileTest {
    @TempDir
    Path folder;

    @Test
    void readsEveryKey() throws IOException {
        SweepFile file = read(folder, FULL);
        Sweep sweep = file.sweep();
        assertThat(file.sweep().space())
                .isEqualTo(Space.of(
                        Parameter.real("lr", 1e-5, 0.1).logScale(),
                        Parameter.integer("layers", 2, 12).withStep(2),
                        Parameter.choice("solver", "adam", "sgd"),
                        Parameter.real("momentum", 0, 0.99).when("solver", "sgd")));
        assertThat(sweep.objective())
                .isEqualTo(new ObjectiveSpec.Command(
                        List.of("sh", "train.sh", "--lr", "{lr}", "--layers", "{layers}", "{args}"),
                        folder.toRealPath().toString(),
                        "{trial_dir}",
                        Map.of("SEED", "010"),
                        new ReadingRules("iter", null, true, Restarts.AUTO),
                        StartRules.DEFAULT));
        assertThat(sweep)
                .extracting("label", "metric", "goal", "search.type", "search.budget", "blockSize", "seed", "target")
                .containsExactly("resnet", "accuracy", Goal.MAXIMIZE, "genetic", 60, 2, 7L, 0.0);
        assertThat(sweep)
                .extracting("timeLimit", "trialTimeout", "heartbeatTimeout", "gpusPerRank", "prefetch")
                .containsExactly(Duration.ofMinutes(690), Duration.ofMinutes(20), Duration.ofSeconds(90), 0.5, false);
        assertThat(sweep.first()).containsExactly(new Point(Map.of("lr", 1e-3, "layers", 4, "solver", "adam")));
        assertThat(sweep.document().get("warm_start")).hasToString("[\"runs/old/coordinator-old.json\"]");
        assertThat(sweep.pruner()).isNotNull();
        Samples.assertRoundTrip(file);
    }

    @Test
    void fillsInDefaults() throws IOException {
        Sweep sweep = read(folder, SPACE).sweep();
        assertThat(sweep)
                .extracting(
                        "label",
                        "metric",
                        "goal",
                        "search.type",
                        "search.budget",
                        "seed",
                        "heartbeatTimeout",
                        "prefetch")
                .containsExactly("sweep", "loss", Goal.MINIMIZE, "bayesian", 100, 13579L, Duration.ofMinutes(2), true);
        assertThat(sweep)
                .extracting("objective", "blockSize", "target", "timeLimit", "trialTimeout", "pruner", "gpusPerRank")
                .containsOnlyNulls();
        assertThat(sweep.document().fieldNames()).toIterable().contains("label", "metric", "goal", "trials", "seed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void readsAnyEncodingAndLineEnd(String charset) throws IOException {
        Object clean = read(folder, FULL).sweep().document();
        String mark = charset.equals("UTF-8") ? "" : "\uFEFF";
        for (String text :
                List.of(mark + FULL, "\uFEFF" + FULL.replace("\n", "\r\n"), mark + FULL.replace('\n', '\r'))) {
            assertThat(read(folder, text.getBytes(Charset.forName(charset)))
                            .sweep()
                            .document())
                    .isEqualTo(clean);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"windows-1252", "UTF-16LE", "UTF-32BE"})
    void refusesAnEncodingThatWouldHaveToBeGuessed(String charset) {
        assertThatThrownBy(() -> read(folder, (SPACE + "label: café").getBytes(Charset.forName(charset))))
                .hasMessageContaining("as UTF-8");
    }

    @Test
    void otherSpellingsGiveTheSameDocument() throws IOException {
        String other = """
                ---
                Label: resnet
                OBJECTIVE:
                  Reduce: Best
                  step: iter
                  env: {SEED: "010"}
                  workdir: {trial_dir}
                  command: sh train.sh --lr {lr} --layers '{layers}' {args}
                metric: " accuracy "
                goal: MAX
                space:
                  lr: &real {Type: Float, low: "0.00001", high: .1, log: TRUE}
                  layers: {type: INTEGER, low: 2.0, high: "12", step: +2, log: false}
                  solver: [adam, "sgd"]
                  momentum: {<<: *real, low: −0, high: 99e-2, log: false, when: {solver: sgd}}
                optimizer: {type: Genetic, population: "12", generations: 5}
                block-size: 2
                seed: 007
                target: 0.0
                time_limit: 11:30:00
                trial_timeout: 20 M
                heartbeat_timeout: 1.5m
                pruning: ASHA
                gpus_per_rank: "0.5"
                prefetch: false
                first: {solver: adam, layers: "4", lr: 0.001, momentum: null}
                warm_start: runs/old/coordinator-old.json
                ...
                """;
        assertThat(read(folder, other).sweep().document())
                .isEqualTo(read(folder, FULL).sweep().document());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "optimizer: bayes|bayesian",
                "goal: maximise|'maximize'",
                "pruning: off|none",
                "prefetch: on|auto",
                "time_limit: 20 minutes|20m",
                "block size: 2|'block_size'",
                "objective: {command: [ls], torchrun_env: yes}|true"
            })
    void aSpellingThatTheManualLacksIsRefusedWithTheRightOne(String line, String right) {
        assertThatThrownBy(() -> read(folder, SPACE + line))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(right);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "space: {x: {type: real, low: 0, high: 1}} | 1 2",
                "space: {x: {type: real, low: 0, high: 1, default: 0.1}};first: [{x: 0.5}] | 2 3",
                "space: {x: {type: real, low: 0, high: 1}};optimizer: grid | ''"
            })
    void autosScoutsAreNoneOfTheUsersPointsAndNoneOfAGrid(String lines, String scouts) throws IOException {
        Pruner pruner = read(folder, lines.replace(';', '\n') + "\ntrials: 10\npruning: auto")
                .sweep()
                .pruner()
                .get();
        pruner.shouldPrune(0, 8, 0);
        pruner.completed(0, 0);
        assertThat(IntStream.range(1, 6)
                        .filter(trial -> pruner.shouldPrune(trial, 1, -trial))
                        .mapToObj(String::valueOf)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(scouts);
    }

    @Test
    void scoutsComeAfterTheFirstPoints() throws IOException {
        Sweep sweep = read(folder, """
                space: {x: {type: real, low: 0, high: 1}}
                first: [{x: 0.5}]
                pruning: {type: asha, scouts: 2}
                """).sweep();
        Pruner pruner = sweep.pruner().get();
        assertThat(IntStream.range(0, 4).mapToObj(trial -> pruner.shouldPrune(trial, 1, -trial)))
                .containsExactly(false, true, true, false);
    }

    @Test
    void readsTheNoBreakSpacesOfAWebPage() throws IOException {
        String pasted = FULL.replace("\n  ", "\n\u00A0\u00A0").replaceAll("(?m)^(\\w+): ", "$1:\u00A0");
        assertThat(read(folder, pasted).sweep().document())
                .isEqualTo(read(folder, FULL).sweep().document());
    }

    @Test
    void readsJsonIndentedWithTabs() throws IOException {
        Sweep sweep = read(folder, FULL).sweep();
        String json = sweep.document().toPrettyString().replace("  ", "\t").replace("/", "\\/");
        assertThat(read(folder, json).sweep().document()).isEqualTo(sweep.document());
    }

    @Test
    void leavesDefaultsOutOfTheObjective() throws IOException {
        Sweep sweep = read(folder, SPACE + "objective: {command: [sh], workdir: ./, env: {}, reduce: last, step: ~}")
                .sweep();
        assertThat(sweep.document().get("objective")).hasToString("{\"command\":[\"sh\"]}");
    }

    @Test
    void choicesAndWordsKeepTheirSpelling() throws IOException {
        SweepFile file = read(folder, """
                objective: {command: [echo, no, 010, 1.50, True, null, ~, {c}]}
                space: {c: [no, 010, off, None, null, 0x1F, 1_000, .inf, "7", 8, 1e-5, True]}
                first: [{c: 010}, {c: 7}, {c: null}]
                """);
        assertThat(((ObjectiveSpec.Command) file.sweep().objective()).words())
                .containsExactly("echo", "no", "010", "1.50", "True", "null", "~", "{c}");
        assertThat(file.sweep().space().parameter("c"))
                .isEqualTo(Parameter.choice(
                        "c", "no", "010", "off", "None", NullValue.NULL, "0x1F", "1_000", ".inf", "7", 8, 1e-5, true));
        assertThat(file.sweep().first())
                .extracting(point -> point.get("c"))
                .containsExactly("010", "7", NullValue.NULL);
        Samples.assertRoundTrip(file);
    }

    @Test
    void readsAClassWithNestedArguments() throws IOException {
        SweepFile file =
                read(folder, SPACE + "objective: {class: a.B, classpath: b.jar, args: {n: 2, m: {k: [0.5, no]}}}");
        assertThat(file.sweep().objective())
                .isEqualTo(new ObjectiveSpec.JavaClass(
                        "a.B",
                        List.of(file.sweep().folder().resolve("b.jar").toString()),
                        Map.of("n", 2L, "m", Map.of("k", List.of(0.5, "no")))));
        assertThat(file.sweep().document().at("/objective/classpath/0").asText())
                .isEqualTo("b.jar");
        Samples.assertRoundTrip(file);
    }

    @ParameterizedTest
    @CsvSource({
        "90,PT90S",
        "1.5s,PT1.5S",
        "500ms,PT0.5S",
        "11h30m,PT11H30M",
        "2d,P2D",
        "1H 5m,PT65M",
        "1-12:00:05,PT36H5S",
        "1e3,PT1000S"
    })
    void readsDurations(String written, Duration meant) throws IOException {
        assertThat(read(folder, SPACE + "time_limit: " + written).sweep().timeLimit())
                .isEqualTo(meant);
    }

    @Test
    void aGridRunsWholeUnlessABudgetIsGiven() throws IOException {
        String grid =
                "optimizer: {type: grid, points: 30}\nspace: {x: {type: real, low: 0, high: 1}, n: {type: int, low: 1, high: 7}}";
        assertThat(read(folder, grid).sweep().plannedTrials()).isEqualTo(210);
    }

    @Test
    void aGridPlansOnlyThePointsThatItHas() throws IOException {
        String grid = "optimizer: grid\nspace: {a: [1, 2, 3, 4], x: {type: real, low: 0, high: 1%s}}\n";
        assertThat(read(folder, grid.formatted("")).sweep().plannedTrials()).isEqualTo(20);
        assertThat(read(folder, grid.formatted(", when: {a: [1]}")).sweep().plannedTrials())
                .isEqualTo(8);
        assertThat(read(folder, grid.formatted("") + "trials: 7").sweep().plannedTrials())
                .isEqualTo(7);
        assertThat(read(folder, grid.formatted("") + "first: [{a: 1, x: 0}, {a: 1, x: 0.1}]")
                        .sweep()
                        .plannedTrials())
                .isEqualTo(21);
    }

    @Test
    void aRepeatedFirstPointRunsOnce() throws IOException {
        SweepFile file = read(folder, SPACE + "first: [{x: 1}, {x: 1.0}]");
        assertThat(file.sweep().first()).hasSize(1);
        assertThat(file.checks().warnings()).singleElement().asString().contains("sweep.yaml:2: first[1]", "twice");
    }

    @Test
    void aFirstPointThatAChangedSpaceExcludesIsLeftOutOfAResume() throws IOException {
        Sweep before = read(folder, SPACE + "objective: {command: [echo, '{args}']}\nfirst: [{x: 0.1}, {x: 0.9}]")
                .sweep();
        SweepFile narrowed = Samples.resumed(before, List.of(Setting.parse("space.x.low=0.5")));
        narrowed.checks().checkObjective(false);
        assertThat(narrowed.sweep().first()).containsExactly(new Point(Map.of("x", 0.9)));
        assertThat(narrowed.checks().warnings())
                .singleElement()
                .asString()
                .contains("first[0]", "cannot be 0.1", "left out");
        Samples.assertRoundTrip(narrowed);

        SweepFile widened = Samples.resumed(before, List.of(Setting.parse("space.y=[a, b]")));
        assertThat(widened.sweep().first()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "accuracy,MAXIMIZE",
        "mAP,MAXIMIZE",
        "r2,MAXIMIZE",
        "eval_f1_macro,MAXIMIZE",
        "val/mAP50-95,MAXIMIZE",
        "Acc@1,MAXIMIZE",
        "acc/top1,MAXIMIZE",
        "rougeL,MAXIMIZE",
        "val loss,MINIMIZE",
        "dice_loss,MINIMIZE",
        "reward_loss,MINIMIZE",
        "top1_error,MINIMIZE",
        "validation_0-rmse,MINIMIZE",
        "ppl,MINIMIZE"
    })
    void theGoalFollowsFromAKnownWordAndIsStored(String metric, Goal goal) throws IOException {
        SweepFile file = read(folder, SPACE + "metric: " + metric);
        assertThat(file.sweep().goal()).isEqualTo(goal);
        assertThat(file.sweep().document().get("goal").asText()).isEqualToIgnoringCase(goal.name());
        assertThat(file.checks().warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"score", "neg_accuracy", "1-acc", "acc_drop", "loss_dice", "neg_log_loss", "value"})
    void anyOtherNameNeedsAGoal(String metric) throws IOException {
        assertThatThrownBy(() -> read(folder, SPACE + "metric: " + metric))
                .hasMessageContainingAll("sweep.yaml:2", "goal: maximize");
        assertThat(read(folder, SPACE + "goal: max\nmetric: " + metric).sweep().goal())
                .isEqualTo(Goal.MAXIMIZE);
    }

    @Test
    void aResumeKeepsItsGoalUnlessTheMetricChanges() throws IOException {
        Sweep lowest = read(folder, SPACE + "metric: accuracy\ngoal: min").sweep();
        SweepFile same = Samples.resumed(lowest, List.of());
        assertThat(same.sweep().goal()).isEqualTo(Goal.MINIMIZE);
        assertThat(same.checks().warnings()).singleElement().asString().contains("goal: maximize");
        assertThat(Samples.resumed(lowest, List.of(Setting.parse("metric=f1")))
                        .sweep()
                        .goal())
                .isEqualTo(Goal.MAXIMIZE);
    }
}
