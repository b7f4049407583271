package org.blocktune.worker.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.blocktune.model.FileAccess;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CappedLogTest {
    @Test
    void keepsItsStartAndItsEndInWholeLines(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("rank-0.log");
        try (CappedLog log = new CappedLog(file, FileAccess.OWNER, 1 << 20, CappedLog.DropListener.NONE)) {
            for (int line = 0; line < 300_000; line++) {
                log.write(("línea " + line + "\n").getBytes(StandardCharsets.UTF_8));
            }
        }
        List<String> lines = Files.readAllLines(file);
        assertThat(Files.size(file)).isLessThanOrEqualTo(1 << 20);
        assertThat(lines).startsWith("línea 0", "línea 1").endsWith("línea 299998", "línea 299999");
        assertThat(lines)
                .filteredOn(line -> !line.matches("línea \\d+"))
                .singleElement()
                .asString()
                .contains("its middle is left out");
    }
}
