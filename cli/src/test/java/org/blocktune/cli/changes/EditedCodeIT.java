package org.blocktune.cli.changes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.blocktune.cli.Cli;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Only results of the same code are ranked together. */
@Tag("slow")
class EditedCodeIT extends ProjectCase {
    private static final String FIRST = "first: [{x: 3}, {x: 2}]";
    private static final String RANDOM = "optimizer: random";

    @Test
    void aFixedModuleTakesBackAFalseBestUntilTheEditIsUndoneOrAccepted() throws IOException {
        write("train.py", "import sys, model", "print('loss=%g' % model.loss(int(sys.argv[1])))");
        String faulty = "def loss(x): return 0.01 if x == 2 else x";
        write("model.py", faulty);
        write("s.yaml", "objective: {command: [python3, -B, train.py, '{x}']}", upTo(1000), RANDOM, FIRST, "trials: 2");
        run().exits(0);

        write("model.py", "def loss(x): return x");
        assertThat(run().exits(0).output()).contains("the code has changed", "Best: loss=2, from trial 2");
        assertThat(column("/params/x")).containsExactly("3", "2", "2");
        assertThat(inspect(0, "best", "runs/s")).contains("loss=2,", "2 results of other code");

        write("model.py", faulty);
        run().exits(0);
        assertThat(column("/params/x")).hasSize(3);
        assertThat(bestValue()).isEqualTo(0.01);

        write("model.py", faulty, "# a comment");
        run("--accept-changes").exits(0);
        assertThat(column("/params/x")).hasSize(3);
        assertThat(bestValue()).isEqualTo(0.01);
    }

    @Test
    void anEditInMidRunCountsAndCanBeAcceptedAfterwards() throws IOException {
        write(
                "t.sh",
                ". ./loss.sh",
                "if [ $BLOCKTUNE_TRIAL = 2 ]; then touch waiting; until [ -e go ]; do sleep 0.02; done; fi");
        write("loss.sh", "if [ $1 = 2 ]; then echo loss=0.01; else echo loss=$1; fi");
        write("s.yaml", SCRIPT, upTo(1000), RANDOM, FIRST, "trials: 5");
        Cli job = run().runsUntil(() -> exists("waiting"));
        write("loss.sh", "echo loss=$1");
        write("go");
        job.exits(0);
        assertThat(column("/params/x").get(3)).isEqualTo("2");
        assertThat(bestValue()).isEqualTo(2);

        run("--accept-changes").exits(0);
        assertThat(bestValue()).isEqualTo(0.01);
    }

    @Test
    void aGridRunsAgainAfterAnEdit() throws IOException {
        write("t.sh", "if [ $1 = 2 ]; then echo loss=0.01; else echo loss=$1; fi");
        write("s.yaml", SCRIPT, upTo(3), GRID);
        run().exits(0);
        write("t.sh", "echo loss=$1");
        assertThat(run().exits(0).out()).contains("from 3 of 6 trials", "6/6");
        assertThat(column("/params/x")).containsExactly("1", "2", "3", "2", "1", "3");
        assertThat(bestValue()).isEqualTo(1);
    }

    @Test
    void filesThatTrialsWriteAreNoEdit() throws IOException {
        write("t.py", """
                import sys
                open("made.py", "w").write("x = " + sys.argv[1])
                open(sys.argv[2], "w").write("last: " + sys.argv[1])
                import made
                print("loss=-%d" % made.x)""");
        write("config.yaml", "last: 0");
        write("s.yaml", "objective: {command: [python3, -B, t.py, '{x}', config.yaml]}", upTo(8), GRID);
        assertThat(run().exits(0).out()).doesNotContain("Not ranked");
        assertThat(bestValue()).isEqualTo(-8);
    }
}
