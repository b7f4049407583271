package org.blocktune.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.blocktune.cli.faults.GatedSweep.FILE;
import static org.blocktune.cli.faults.GatedSweep.heartbeatTimeout;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.blocktune.cli.Cli;
import org.blocktune.cli.faults.GatedSweep.Part;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Workers die and freeze under {@code --ranks}. */
@Tag("slow")
class LostWorkersIT {
    @TempDir
    Path folder;

    @Test
    void aKilledLeaderOrMemberRetiresItsBlockAndTheTrialRunsElsewhere() throws IOException {
        GatedSweep sweep = GatedSweep.of(folder, "trials: 3", "block_size: 2", heartbeatTimeout(2));
        try (Cli job = sweep.launch(7)) {
            List<Part> parts = new ArrayList<>();
            for (int part = 0; part < 4; part++) {
                parts.add(sweep.awaitPart(job, part / 2, 1, part % 2));
            }

            Cli.signal("KILL", parts.get(0).rank());
            Cli.signal("KILL", parts.get(3).rank());
            sweep.fail(1, 1); // As a program does whose peer has vanished.
            job.runsUntil(() -> parts.stream().noneMatch(Part::isRunning));
            sweep.finishAll();

            job.exits(0).leavesNoProcess();
            assertThat(job.err()).contains("rank 1 of block 0", "rank 4 of block 1", "retired");
            sweep.stoppedWith("budget", "2", "12", "21");
            assertThat(sweep.history().get("trials"))
                    .allMatch(trial -> trial.get("block").asInt() == 2);
        }
    }

    @Test
    void aFrozenRankThatWakesDeliversNoSecondResultAndIsUsedAgain() throws IOException {
        GatedSweep sweep = GatedSweep.of(folder, "trials: 3", heartbeatTimeout(2));
        try (Cli job = sweep.launch(3)) {
            Part frozen = sweep.awaitPart(job, 0, 1, 0);
            sweep.awaitPart(job, 1, 1, 0);

            Cli.signal("STOP", frozen.rank());
            sweep.finish(0, 1);
            job.runsUntil(() -> job.err().contains("trial 0 is taken back") && !frozen.isRunning());
            sweep.finish(1, 1);
            sweep.awaitPart(job, 0, 2, 0);
            Cli.signal("CONT", frozen.rank());

            assertThat(sweep.awaitPart(job, 2, 1, 0).rank()).isEqualTo(frozen.rank());
            sweep.finishAll();
            job.exits(0).leavesNoProcess();
            assertThat(job.out()).containsOnlyOnce("trial 0 complete");
            sweep.stoppedWith("budget", "2", "11", "21");
        }
    }

    @Test
    void aTrialThatTakesDownItsRankThreeTimesFailsAndThenNoBlockIsLeft() throws IOException {
        GatedSweep sweep = GatedSweep.of(folder, "trials: 4", heartbeatTimeout(2));
        sweep.makeFatal(0);
        try (Cli job = sweep.launch(4)) {
            // A block is freed only when trial 0 waits for one, so that trial 3 never starts.
            for (int freed : List.of(1, 2)) {
                job.runsUntil(() -> job.err().contains("block " + (freed - 1) + " ("));
                sweep.finish(freed, 1);
            }

            job.exits(75).leavesNoProcess();
            assertThat(job.out()).contains("took down a rank 3 times", "no block is left", "run the same command");
            sweep.stoppedWith("no_blocks", "failed", "11", "21");
        }
        sweep.finishAll();
        try (Cli again = Cli.blocktune(folder, "run", FILE)) {
            again.exits(0);
            sweep.stoppedWith("budget", "failed", "11", "21", "31");
        }
    }
}
