package org.blocktune.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.blocktune.cli.Cli;
import org.junit.jupiter.api.Test;

/** Standard output that cannot be written. */
class OutputIT extends SweepCase {
    @Test
    void aFullDiskFailsAQueryButNoSweepAndAClosedPipeIsNoError() throws IOException {
        sweep("", "optimizer: random", "trials: 3");
        shell("\"$0\" run s.yaml > /dev/full").exits(0);
        assertThat(column("/state")).hasSize(3).containsOnly("complete");

        assertThat(shell("\"$0\" trials runs/s --csv > /dev/full").exits(1).err())
                .contains("cannot write to standard output: No space left on device");
        assertThat(shell("mkfifo pipe; exec 3<>pipe >pipe 3<&-; \"$0\" trials runs/s --csv")
                        .exits(0)
                        .err())
                .isEmpty();
    }

    private Cli shell(String script) {
        return tracked(Cli.start(folder, Map.of("LC_ALL", "C"), List.of("sh", "-c", script, Cli.LAUNCHER)));
    }
}
