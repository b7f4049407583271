package org.blocktune.cli.defaults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.blocktune.cli.Cli;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The number that a sweep reads is the one that the script means. */
@Tag("slow")
class ReadingIT extends UserFolder {
    static Stream<Arguments> outputs() {
        String bar = "\r 90%|█████████ | 9/10 [00:01<00:00,  8.00it/s, loss=0.877]";
        return Stream.of(
                Arguments.of("loss", "", "val loss: 0.4, train loss: 1.0\n", "0.4", "null"),
                Arguments.of("loss", "", bar + "final loss=0.12349\n" + bar + "\n", "0.12349", "null"),
                Arguments.of("loss", "", "\r 10%|█  | 1/10 [00:00<00:01, loss=2.1]" + bar, "0.877", "null"),
                Arguments.of("loss", "", "loss=0.5\nloss=1,234.5\n", "1234.5", "null"),
                Arguments.of(
                        "val_acc",
                        "pattern: '(\\S+) val_acc'",
                        "0.9 val_acc\n[" + "0.123,".repeat(340) + "] 0.31 val_acc\n",
                        "0.31",
                        "null"),
                Arguments.of(
                        "loss",
                        "reduce: best",
                        "step=1 loss=0.5\nstep=2 loss=0.4\nstep=1 loss=0.3\nstep=2 loss=0.1\nloss=0.25\n",
                        "0.25",
                        "null"),
                Arguments.of("loss", "", "{\"loss\": 0.31, \"msg\": \"best so far loss=0.29\"}\n", "0.31", "null"),
                Arguments.of(
                        "Accuracy", "", "Test set: Average loss: 0.08, Accuracy: 487/500 (97.40%)\n", "97.4", "null"),
                Arguments.of("val loss", "", "step 1000: train loss 1.4000, val loss 1.6200\n", "1.62", "1000"),
                Arguments.of("acc/top1", "", "Epoch(val) [2][20/20]    acc/top1: 0.5000\n", "0.5", "2"));
    }

    @ParameterizedTest
    @MethodSource("outputs")
    void readsTheValueAndItsStep(String metric, String more, String output, String value, String step)
            throws IOException {
        write("output", output);
        script("cat output", more, "metric: " + metric);
        run().exits(0);
        assertThat(column("/value")).containsExactly(value);
        assertThat(column("/step")).containsExactly(step);
    }

    @Test
    void aStepIsJudgedOnItsLastValue() throws IOException {
        script("""
                for epoch in 1 2 3 4; do
                  echo "Train Epoch: $epoch [100/300] Loss: 0.8"
                  echo "Train Epoch: $epoch [200/300] Loss: 0.$((7 - $1))"
                done""", "", "metric: Loss", "pruning: asha", upTo(5));
        run().exits(0);
        assertThat(column("/state")).containsOnly("complete");
        assertThat(history().at("/best/params/x").asInt()).isEqualTo(5);
    }

    /** The second trial would never print again, so only a verdict on its one line can end it. */
    @Test
    void oneValueAStepIsStoppedAtOnceWithTheMetricsOfItsLine() throws IOException {
        script("""
                for i in 1 2 3; do
                  echo "step=$i loss=$1 acc=$i"
                  [ "$1" = 1 ] || exec sleep 600
                done""", "", "pruning: asha", upTo(2));
        run().exits(0);
        assertThat(column("/state")).containsExactly("complete", "pruned");
        assertThat(column("/metrics/acc")).containsExactly("3.0", "1.0");
        assertThat(blocktune("best", "runs/s").exits(0).out()).startsWith("loss=1, from trial 0 at step 3\n");
        assertThat(blocktune("trials", "runs/s").exits(0).out())
                .containsPattern("id +state +loss +x +step +seed")
                .containsPattern("1 +pruned +2 +2 +1 ");
    }

    @Test
    void aPrunedRowIsNotMixedWithLaterLines() throws IOException {
        script("for i in 1 2 3 4 5 6 7 8 9; do echo step=$i loss=$1 acc=$i; done", "", "pruning: asha", upTo(2));
        run().exits(0);
        assertThat(column("/step")).containsExactly("9", "1");
        assertThat(column("/metrics/acc")).containsExactly("9.0", "1.0");
    }

    @Test
    void theGoalFollowsFromTheMetric() throws IOException {
        script("echo accuracy=0.$1 score=$1", "", "metric: accuracy", upTo(3));
        assertThat(refusal("--set", "metric=score")).contains("goal: maximize");
        assertThat(run().exits(0).out()).contains("to maximize accuracy", "Best: accuracy=0.3");
        assertThat(history().at("/sweep/goal").asText()).isEqualTo("maximize");
    }

    @Test
    void initTakesTheGoalFromTheMetric() throws IOException {
        assertThat(blocktune("init", "--metric", "score", "echo").exits(2).err())
                .contains("--maximize");
        blocktune("init", "--metric", "mAP", "echo").exits(0);
        assertThat(read("sweep.yaml")).contains("\ngoal: maximize\n");

        blocktune("init", "-o", "s.yaml", "echo").exits(0);
        write("s.yaml", read("s.yaml").replace("metric: loss", "metric: r2"));
        assertThat(blocktune("check", "s.yaml").exits(0).out()).contains("to maximize r2");
    }

    @Test
    void theFirstResultSaysWhichSplitWasRead() throws IOException {
        script("echo 'test loss: 0.7, train loss: 1.0'", "");
        assertThat(run().exits(0).out()).contains("loss=0.7", "taken as a test value");
    }

    @Test
    void aLastValueThatIsNoNumberFailsItsTrial() throws IOException {
        script("echo loss=0.5; echo \"loss=$1\"", "", "space: {x: [0.7, None, \"0,9\"]}");
        run().exits(0);
        assertThat(column("/state")).containsExactly("complete", "failed", "failed");
        assertThat(column("/error").get(1)).contains("line 2: loss=None");
        assertThat(column("/error").get(2)).contains("line 2: loss=0,9");
    }

    @Test
    void aPatternThatGivesUpSaysSo() throws IOException {
        write("output", "0.9 val_acc\n" + "1".repeat(60_000) + " x val_acc\n");
        script("cat output", "pattern: '(\\S+) val_acc'", "metric: val_acc");
        run().exits(1);
        assertThat(column("/error").get(0)).contains("pattern gave up on line 2");
    }

    @Test
    void twoLikelyNumbersStopTheSweepAndEachPatternReadsOne() throws IOException {
        script("""
                [ "$1" = 1 ] && echo 'Acc@1: 40.0000' && exit
                echo 'Acc@1: 50.0000 (71.2500)'
                [ -e fixed ] || exec sleep 600""", "", "metric: Acc@1", upTo(2));
        String out = run().exits(1).out();
        assertThat(out).contains("two numbers", "Acc@1: 50.0000 (71.2500)");
        assertThat(column("/state")).containsExactly("complete", "interrupted");
        assertThat(blocktune("status", "runs/s").exits(0).out()).contains("stopped", "pattern: '");

        write("fixed", "");
        List<String> patterns = Pattern.compile("pattern: ('.*')")
                .matcher(out)
                .results()
                .map(found -> "objective.pattern=" + found.group(1))
                .toList();
        write("old.log", "Acc@1: 50.0000 (71.2500)\n");
        assertThat(blocktune("check", "s.yaml", "--log", "old.log", "--set", patterns.get(0))
                        .exits(0)
                        .out())
                .contains("Acc@1=50\n");
        run("--set", patterns.get(1), "--accept-changes").exits(0);
        assertThat(column("/value")).containsExactly("40.0", "71.25");
    }

    @Test
    void tenIdenticalResultsStopTheSweepOnce() throws IOException {
        script("echo 'Epoch 3: 100%|██| 9/9 [00:02<00:00, 4.2it/s, loss=0.000]'", "", upTo(12));
        assertThat(run().exits(1).out()).contains("all the same", "too few digits", "checkpoint", "same command");
        assertThat(column("/state")).hasSize(10);
        assertThat(run().exits(0).out()).contains("12 trials tie", "0.000, has too few digits");
    }

    @Test
    void aTieIsShown() throws IOException {
        script("echo reward=$(($1 == 1 ? 7 : 200))", "", "metric: reward", upTo(4));
        assertThat(run().exits(0).out()).contains("3 trials tie").doesNotContain("digits");
        assertThat(blocktune("best", "runs/s").exits(0).out()).contains("3 trials tie for this value (1, 2, 3)");
        assertThat(blocktune("status", "runs/s").exits(0).out()).contains("3 trials tie");
        assertThat(history().at("/best/tied_with")).hasToString("[2,3]");
    }

    @Test
    void outputIsWideUnlessTheUserSetsItsWidth() throws IOException {
        script("echo loss=$COLUMNS", "");
        start("env", "-u", "COLUMNS", Cli.LAUNCHER, "run", "s.yaml").exits(0);
        assertThat(column("/value")).containsExactly("1000.0");
        env.put("COLUMNS", "120");
        run("--fresh").exits(0);
        assertThat(column("/value")).containsExactly("120.0");
    }

    @Test
    void checkReadsAnOldLog() throws IOException {
        script("", "");
        write(
                "old.log",
                "start\nepoch=1 train loss=0.9\nepoch=1 val loss=0.8\nepoch=2 train loss=0.3\nepoch=2 val loss=0.6 acc=0.7\n");
        assertThat(blocktune("check", "s.yaml", "--log", "old.log").exits(0).out())
                .isEqualTo("""
                old.log has 2 steps:
                  step 1: loss=0.8   from line 3: epoch=1 val loss=0.8
                  step 2: loss=0.6   from line 5: epoch=2 val loss=0.6 acc=0.7
                Its result: loss=0.6 at step 2, a validation value
                  from line 5: epoch=2 val loss=0.6 acc=0.7
                It would also record:
                  epoch = 2
                  acc = 0.7
                """);
        assertThat(blocktune("check", "s.yaml", "--log", "old.log", "--set", "metric=f1")
                        .exits(2)
                        .err())
                .contains("would fail its trial", "saw epoch, loss, acc");
    }
}
