package org.blocktune.storage.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.blocktune.model.Json;
import org.junit.jupiter.api.Test;

class PointHashTest {
    /** Each line of the fixture is a point as JSON, then Python 3.11's {@code str(point)}, then the MD5 of that. */
    @Test
    void matchesPython() throws IOException {
        List<String> lines;
        try (InputStream in = getClass().getResourceAsStream("python-hashes.tsv")) {
            lines = new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .toList();
        }
        assertThat(lines).hasSizeGreaterThan(20);
        for (String line : lines) {
            String[] columns = line.split("\t");
            List<Object> point = Arrays.asList(Json.MAPPER.readValue(columns[0], Object[].class));
            assertThat(PointHash.python(point)).isEqualTo(columns[1]);
            assertThat(PointHash.of(point)).isEqualTo(columns[2]);
        }
    }
}
