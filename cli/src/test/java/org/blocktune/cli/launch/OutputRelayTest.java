package org.blocktune.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputRelayTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7, 1000})
    void messagesAreTakenOutWhereverTheReadsEnd(int bytesARead) {
        byte[] stream =
                "[m-1]joined 1 a\nzwölf [m-1]exit 0\ntrials\n[m-1]essential Best[m-1]joined 1 a\n: 3\n[##--] [m-"
                        .getBytes(StandardCharsets.UTF_8);
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        ByteArrayOutputStream essential = new ByteArrayOutputStream();
        List<String> messages = new ArrayList<>();

        new OutputRelay(
                        "[m-1]",
                        (bytes, kept) -> {
                            text.writeBytes(bytes);
                            essential.writeBytes(kept ? bytes : new byte[0]);
                        },
                        messages::add)
                .run(new ByteArrayInputStream(stream) {
                    @Override
                    public synchronized int read(byte[] buffer, int offset, int length) {
                        return super.read(buffer, offset, Math.min(length, bytesARead));
                    }
                });

        assertThat(messages).containsExactly("joined 1 a", "exit 0", "joined 1 a");
        assertThat(text.toString(StandardCharsets.UTF_8)).isEqualTo("zwölf trials\nBest: 3\n[##--] [m-");
        assertThat(essential.toString(StandardCharsets.UTF_8)).isEqualTo("Best");
    }
}
