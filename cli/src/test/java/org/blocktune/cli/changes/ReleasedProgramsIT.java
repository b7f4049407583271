package org.blocktune.cli.changes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.util.List;
import org.blocktune.cli.Cli;
import org.junit.jupiter.api.Test;

/** The Java in the manual of release 5453efc compiles and runs unchanged. The fixtures are copies, and must stay so. */
class ReleasedProgramsIT extends ProjectCase {
    @Test
    void compileAndRun() throws IOException {
        env.put("BLOCKTUNE", Cli.LAUNCHER);
        env.put(
                "FIXTURES",
                Cli.ROOT.resolve("cli/src/test/resources/released-programs").toString());
        String output = tracked(Cli.start(folder, env, List.of("sh", "-ec", """
                        cp "$FIXTURES"/* .
                        for source in *.java.txt; do mv "$source" "${source%.txt}"; done
                        jars=$("$BLOCKTUNE" classpath)
                        javac -J-XX:TieredStopAtLevel=1 -cp "$jars" -d build *.java
                        java -XX:TieredStopAtLevel=1 -cp "$jars:build" Snippets
                        """)))
                .exits(0)
                .out();
        assertThat(output)
                .containsPattern("(?m)^best (0\\.00|\\S+E-)")
                .contains("local trial: ", "library: 50 points", "loaded: same point", "refused: ");
        // Five steps leave the weight 9.5 * 0.8^5 from the mean of the shards, 0 and 1.
        assertThat(Double.parseDouble(output.replaceFirst("(?s).*local trial: (\\S+).*", "$1")))
                .isCloseTo(Math.pow(9.5 * Math.pow(0.8, 5), 2) + 0.25, within(1e-9));

        assertThat(blocktune("run", "train.yaml", "--local", "4").exits(0).out())
                .contains("20 complete");
        assertThat(inspect(2, "check", "train.yaml", "--set", "objective.args.epoch=5"))
                .contains("epoch");
    }
}
