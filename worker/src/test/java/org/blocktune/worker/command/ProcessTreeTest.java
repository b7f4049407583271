package org.blocktune.worker.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ProcessTreeTest {
    @Test
    void findsAProcessByItsMarkInTheMidstOfAnExec() throws IOException, InterruptedException {
        String execForEver = "exec /bin/sh -c \"$0\" \"$0\"";
        String mark = UUID.randomUUID().toString();
        for (int round = 0; round < 50; round++) {
            ProcessBuilder builder = new ProcessBuilder("/bin/sh", "-c", execForEver, execForEver);
            builder.environment().put("MARK", mark);
            Process process = builder.start();
            try {
                new ProcessTree(Set.of(), "MARK=" + mark, ProcessTree.ownStart(), Set.of()).end();

                assertThat(process.waitFor(20, TimeUnit.SECONDS)).isTrue();
            } finally {
                process.destroyForcibly();
            }
        }
    }
}
