package org.blocktune.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tests that use {@link Hosts} mean something only if its hosts are apart, and its faults are real. */
@Tag("system")
class HostsIT {
    @TempDir
    Path folder;

    @Test
    void mpirunSpansTheHostsAndAHostCanBeCutOffAndKilled() throws IOException {
        try (Hosts hosts = new Hosts(folder, 2);
                Cli job = hosts.start(
                        0, hosts.slots(1, 2), List.of("mpirun", "--bind-to", "none", "-n", "3", "hostname"));
                Cli sleeper = hosts.start(1, Map.of(), List.of("sh", "-c", "echo up; exec sleep 600"))) {
            assertThat(job.exits(0).out().lines())
                    .containsExactlyInAnyOrder(hosts.name(0), hosts.name(1), hosts.name(1));

            hosts.cut(1);
            assertThat(connectToHostOne(hosts, 1)).doesNotContain("refused");
            hosts.restore(1);
            assertThat(connectToHostOne(hosts, 60)).contains("refused");

            sleeper.runsUntil(() -> sleeper.out().contains("up"));
            hosts.kill(1);
            sleeper.exits(137);
        }
    }

    /** Host 1 listens on no port, so a refusal shows that it was reached. */
    private static String connectToHostOne(Hosts hosts, int seconds) throws IOException {
        List<String> command = List.of("timeout", "" + seconds, "bash", "-c", ": </dev/tcp/" + hosts.name(1) + "/9");
        try (Cli knock = hosts.start(0, Map.of("LC_ALL", "C"), command)) {
            knock.exit();
            return knock.output();
        }
    }
}
