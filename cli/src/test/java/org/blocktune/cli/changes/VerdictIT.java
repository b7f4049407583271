package org.blocktune.cli.changes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.blocktune.cli.Cli;
import org.junit.jupiter.api.Test;

/** A step is judged against the results that came before it, and never again. */
class VerdictIT extends ProjectCase {
    @Test
    void aResumeDoesNotJudgeAPassedStepAgainstLaterResults() throws IOException {
        write("t.sh", """
                cd "$BLOCKTUNE_TRIAL_DIR"
                if [ $1 = 1 ]; then
                  until grep -qs '"reported"' ../../journal.jsonl; do sleep 0.02; done
                  for step in 1 3 9 10; do echo step=$step loss=0.1; done
                elif [ -e checkpoint ]; then
                  for step in 3 9 10; do echo step=$step loss=0.001; done
                else
                  touch checkpoint; echo step=1 loss=0.5; sleep 600
                fi""");
        write("s.yaml", SCRIPT, upTo(2), GRID, "pruning: asha");
        Cli job = run("--local", "2");
        job.runsUntil(() -> job.out().contains("trial 0 complete"));
        job.process().destroy();
        job.exits(75);

        run("--local", "2").exits(0);
        assertThat(column("/state")).containsExactly("complete", "complete");
        assertThat(bestValue()).isEqualTo(0.001);
    }
}
