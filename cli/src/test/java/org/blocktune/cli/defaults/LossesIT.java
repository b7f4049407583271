package org.blocktune.cli.defaults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.blocktune.cli.Cli;
import org.blocktune.model.Json;
import org.blocktune.worker.Objective;
import org.blocktune.worker.Trial;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** No model, result or text is lost or damaged. */
@Tag("slow")
class LossesIT extends UserFolder {
    private static final String RESUMING = """
            cd "$BLOCKTUNE_TRIAL_DIR"
            [ -e checkpoint ] || echo "loss=$1 seed=$BLOCKTUNE_SEED size=$SIZE" >checkpoint
            cat checkpoint
            """;

    /** Ends the JVM in trial 1: directly, or where {@code hidden}, in a way that no class loader sees. */
    public static final class Exiting implements Objective {
        @Override
        public double evaluate(Trial trial) throws ReflectiveOperationException {
            if (trial.id() == 1 && trial.args().has("hidden")) {
                System.class.getMethod("exit", int.class).invoke(null, 0);
            } else if (trial.id() == 1) {
                System.exit(0);
            }
            return trial.id();
        }
    }

    @Test
    void theBestCommandRunsAsItIsInANewFolder() throws IOException {
        script(RESUMING + "echo again >>checkpoint", "env: {SIZE: 7}", upTo(2));
        run().exits(0);
        String model = read("runs/s/trials/0/checkpoint");
        String seed = column("/seed").get(0);
        assertThat(blocktune("best", "runs/s").exits(0).out()).contains("Its seed: " + seed);

        String line = blocktune("best", "runs/s", "--command").exits(0).out();
        assertThat(start("sh", "-c", "cd runs && " + line).exits(0).out())
                .isEqualTo("loss=1 seed=" + seed + " size=7\n");
        assertThat(read("runs/s/trials/0/checkpoint")).isEqualTo(model);
    }

    @Test
    void aFirstAttemptStartsInAnEmptyFolder() throws IOException {
        script(RESUMING, "");
        run().exits(0);
        start("sh", "-c", "rm runs/s/journal.jsonl runs/s/coordinator*").exits(0);
        run("--set", "space.x=[7]").exits(0);
        assertThat(column("/value")).containsExactly("7.0");
        assertThat(read("runs/s/trials/0.old-1/checkpoint")).startsWith("loss=1 ");
    }

    @Test
    void onlyAFinishedSweepExits0() throws IOException {
        sweep("class: '%s', classpath: ['%s']".formatted(Exiting.class.getName(), Cli.TEST_CLASSES), upTo(4));
        run("--local", "1").exits(0);
        assertThat(column("/state")).containsExactly("complete", "failed", "complete", "complete");
        assertThat(column("/error").get(1)).contains("System.exit(0)");
        assertThat(run("--fresh", "--set", "objective.args.hidden=true")
                        .exits(1)
                        .err())
                .contains("a trial has ended the JVM");
    }

    /** Needs root, for a small disk of its own. */
    @Test
    @Tag("system")
    void hugeLogsDoNotFillTheDiskAndAFullOneNamesItsLargestFiles() throws IOException {
        script("""
                [ "$1" != 4 ] || head -c 60000000 /dev/zero >"$BLOCKTUNE_TRIAL_DIR/model.bin"
                echo first; yes 'a line of a very chatty trial' | head -c 60000000; echo; echo loss=$1""", "", upTo(99));
        Cli cli = start("unshare", "--mount", "sh", "-c", """
                mkdir disk && mount -t tmpfs -o size=40m none disk || exit
                "$0" run s.yaml --out disk/s --trials 3 || exit
                head -n 1 disk/s/trials/2/rank-0.log >ends && tail -n 1 disk/s/trials/2/rank-0.log >>ends
                "$0" run s.yaml --out disk/s""", Cli.LAUNCHER).exits(1);
        assertThat(cli.out()).contains("3 complete, 0 pruned, 0 failed");
        assertThat(read("ends")).isEqualTo("first\nloss=3\n");
        assertThat(cli.err())
                .contains("No space left")
                .containsPattern("largest files are:\n +\\d+ MB .*trials/3/model.bin");
    }

    @Test
    void textIsNotCutInsideACharacter() throws IOException {
        write("output", "1".repeat(199) + "🚀" + "2".repeat(300));
        script("[ $1 = 1 ] || { cat output; exit 1; }; echo loss=1", "", upTo(3));
        run("--trials", "2").exits(0);
        assertThat(column("/error").get(1)).contains("1🚀 ... 2");

        // A sweep that holds half a pair already.
        Files.delete(folder.resolve("runs/s/journal.jsonl"));
        String snapshot = read("runs/s/coordinator-s.snapshot");
        write("runs/s/coordinator-s.snapshot", snapshot.replaceAll("🚀|(?i)\\\\ud83d\\\\ude80", "\\\\ud83d"));
        run().exits(0);
        assertThat(column("/error").get(1)).contains("1\ufffd ... 2");
    }

    @Test
    void choicesStayTextAndCanBeToldApart() throws IOException {
        List<String> choices = List.of("a\u202eb\n", "red", "\033[31mred\033[0m", "x;-1", "c\u009b1");
        script(
                "printf %s \"$1\" >got; [ $BLOCKTUNE_TRIAL != 4 ] || exit 1; echo loss=$BLOCKTUNE_TRIAL",
                "",
                "space: {x: "
                        + Json.MAPPER
                                .writer()
                                .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                                .writeValueAsString(choices) + "}");
        String printed = run().exits(0).out();
        String line = blocktune("best", "runs/s", "--command").exits(0).out();
        assertThat(List.of(
                        printed,
                        blocktune("trials", "runs/s").exits(0).out(),
                        blocktune("trials", "runs/s", "--csv").exits(0).out()))
                .allSatisfy(text -> assertThat(text).contains("\\x1b[31mred\\x1b[0m", "x;-1", "c\\x9b1"));
        assertThat(List.of(printed, line, read("runs/s/coordinator.log")))
                .allSatisfy(text -> assertThat(text).doesNotContainPattern("[\\p{Cc}\\p{Cf}&&[^\n]]"));
        start("sh", "-c", line).exits(0);
        assertThat(read("got")).isEqualTo(choices.get(0));
    }
}
