package org.blocktune.cli.defaults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.blocktune.cli.Cli;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code objective.read} and {@code record}, from the sweep file to the tables. */
@Tag("slow")
class MetricFilesIT extends UserFolder {
    private static final String READ = "read: \"{trial_dir}/m.csv\"";

    /** The poor trials never end by themselves. */
    @Test
    void aGrowingFilePrunesItsTrialAndRecordedValuesReachTheTables() throws IOException {
        script(
                """
                file=$BLOCKTUNE_TRIAL_DIR/m.csv
                echo loss=9
                echo "{\\"size\\": ${1}77}" >"$BLOCKTUNE_TRIAL_DIR/info.json"
                echo epoch,loss,test_acc >"$file"
                for epoch in 1 2 3; do echo "$epoch,0.$1$epoch," >>"$file"; done
                [ "$1" = 1 ] || sleep 1000
                echo 4,,0.987654 >>"$file"
                """,
                "read: [\"{trial_dir}/m.csv\", \"{trial_dir}/*.json\"]",
                "pruning: asha",
                "record: [size, test_acc, tset_loss]",
                upTo(3));
        Cli run = run().exits(0);
        assertThat(run.out()).contains("read from: m.csv, line 4");
        assertThat(run.err()).containsOnlyOnce("tset_loss");
        assertThat(column("/state")).containsExactly("complete", "pruned", "pruned");
        assertThat(column("/value")).containsExactly("0.13", "0.21", "0.31");
        assertThat(column("/metrics/size")).containsExactly("177.0", "277.0", "377.0");
        assertThat(blocktune("trials", "runs/s").exits(0).out()).contains("test_acc", "0.9877", "377");
        blocktune("report", "runs/s").exits(0);
        assertThat(filesWith("0.987654")).anyMatch(name -> name.endsWith(".html"));
        assertThat(blocktune("check", "s.yaml", "--log", "runs/s/trials/0/m.csv")
                        .exits(0)
                        .out())
                .contains(
                        "step 2: loss=0.12",
                        "Its result: loss=0.13 at step 3",
                        "test_acc = 0.987654",
                        "It has no size");
    }

    @Test
    void anInterruptionLosesNoStepThoughTheFileIsOverwrittenAndRecordChanges() throws IOException {
        String script = """
                file=$BLOCKTUNE_TRIAL_DIR/m.csv
                if [ "$BLOCKTUNE_ATTEMPT" = 1 ]; then
                  echo size=7
                  printf 'epoch,loss\\n1,0.5\\n2,0.25\\n3,0.0' >"$file"
                  touch ready
                  sleep 1000
                fi
                printf 'epoch,loss\\n3,0.75\\n' >"$file"
                """;
        String objective = READ + ", reduce: {mean_of_last: 3}";
        script(script, objective);
        Cli first = run().runsUntil(() -> Files.exists(folder.resolve("ready")));
        Cli.signal("TERM", first.process().pid());
        first.exit();
        script(script, objective, "record: [size]");
        run().exits(0);
        assertThat(column("/value")).containsExactly("0.5");
        assertThat(column("/metrics/size")).containsExactly("7.0");
        assertThat(history().at("/trials/0/steps")).hasSize(3);
    }

    @Test
    void aFileThatNeverAppearsStopsTheSweepAndUsesNoBudget() throws IOException {
        script("echo 'loss\n1' >\"$BLOCKTUNE_TRIAL_DIR/metrics.csv\"", READ, upTo(40));
        Cli run = run().exits(1);
        assertThat(run.out() + run.err()).contains("trials/0/m.csv. Found {trial_dir}/metrics.csv. Set objective.read");
        assertThat(column("/state")).hasSizeLessThan(10).containsOnly("interrupted");
    }
}
