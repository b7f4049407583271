package org.blocktune.cli.changes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;
import org.blocktune.cli.Cli;
import org.blocktune.worker.Objective;
import org.blocktune.worker.Trial;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Failures stop a sweep, or set a block aside, only where the parameters and chance do not explain them. */
@Tag("slow")
class FailuresIT extends ProjectCase {
    /** Fails for x from 13 to 24, and everywhere while the file {@code broken} exists. */
    public static final class FailingStretch implements Objective {
        @Override
        public double evaluate(Trial trial) {
            double x = trial.params().real("x");
            if ((x > 12 && x <= 24) || Files.exists(trial.sweepFolder().resolve("broken"))) {
                throw new IllegalStateException("out of memory");
            }
            trial.report(1, x);
            return x;
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aControlTellsAFailingStretchFromABrokenSweep(boolean java) throws IOException {
        write("t.sh", "[ -e broken ] || [ $1 -gt 12 -a $1 -le 24 ] && exit 1", "echo step=1 loss=$1");
        String javaClass = "objective: {class: '%s', classpath: ['%s']}"
                .formatted(FailingStretch.class.getName(), Cli.TEST_CLASSES);
        write("s.yaml", java ? javaClass : SCRIPT, upTo(36), GRID);
        run("--trials", "12").exits(0);

        write("broken");
        assertThat(run().exits(1).output()).contains("the control has failed too", "12 complete, 0 pruned, 0 failed");

        Files.delete(folder.resolve("broken"));
        assertThat(run().exits(0).output()).contains("the control works", "24 complete, 0 pruned, 12 failed");
        assertThat(column("/params/x")).hasSize(36).doesNotHaveDuplicates();
        assertThat(exists("runs/s/trials/-1")).isFalse();
        assertThat(folder.resolve("runs/s/coordinator-s.json")).content().doesNotContain("control");
    }

    @Test
    void aFailingRegionPausesNoBlock() throws IOException {
        write("t.sh", "[ $1 -gt 1 -a $1 -le 11 ] && exit 1", "echo loss=$1");
        write("s.yaml", SCRIPT, upTo(12), GRID);
        Cli job = run().exits(0);
        assertThat(job.err()).isEmpty();
        assertThat(job.out()).contains("2 complete, 0 pruned, 10 failed");
    }

    @Test
    void chanceFailuresSetNoBlockAside() throws IOException {
        write("t.sh", "[ $((BLOCKTUNE_SEED / 7 % 2)) = 0 ] && exit 1", "echo loss=$1");
        write("s.yaml", SCRIPT, upTo(160), GRID);
        assertThat(run("--local", "8").exits(0).err()).doesNotContain("set aside");
        assertThat(Collections.frequency(column("/state"), "failed")).isBetween(60, 100);
    }

    @Test
    void aBlockThatAlwaysFailsIsSetAsideAndTriedAgainLater() throws IOException {
        env.put("CUDA_VISIBLE_DEVICES", "0,1");
        // The good block is held from trial 20 on, so only the other can end the sweep.
        write("t.sh", """
                if [ $CUDA_VISIBLE_DEVICES = 1 ]; then
                  [ -e fixed ] || exit 1
                  touch back
                elif [ $1 -gt 20 ]; then
                  until [ -e back ]; do sleep 0.1; done
                fi
                echo loss=$1""");
        write("s.yaml", SCRIPT, upTo(40), GRID, "gpus_per_rank: 1");
        Cli job = run("--local", "2");
        job.runsUntil(() -> job.err().contains("is set aside"));
        assertThat(inspect(0, "status", "runs/s")).containsPattern("block 1 .* is set aside");

        write("fixed");
        job.exits(0);
        assertThat(column("/state")).hasSize(40).containsOnly("complete");
        assertThat(inspect(0, "status", "runs/s")).doesNotContain("set aside");
    }
}
