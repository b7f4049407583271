package org.blocktune.examples.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointTest {
    private Path file;

    @BeforeEach
    void chooseFile(@TempDir Path folder) {
        file = folder.resolve("checkpoint");
    }

    @Test
    void keepsTheLastSave() throws IOException {
        assertThat(Checkpoint.restore(file, new double[1])).isFalse();
        Checkpoint.save(file, new double[100]);
        Checkpoint.save(file, new double[] {1, 2}, new double[0], new double[] {3});

        assertThat(Checkpoint.read(file)).containsExactly(new double[] {1, 2}, new double[0], new double[] {3});
    }

    @Test
    void refusesAFileThatIsCutShortAnywhere() throws IOException {
        Checkpoint.save(file, new double[] {1, 2});
        byte[] bytes = Files.readAllBytes(file);

        for (int length = 0; length < bytes.length; length++) {
            Files.write(file, Arrays.copyOf(bytes, length));
            assertThatIOException().isThrownBy(() -> Checkpoint.read(file)).withMessageContaining("damaged");
        }
    }

    @Test
    void refusesAnotherModel() throws IOException {
        Checkpoint.save(file, new double[2]);

        assertThatIOException()
                .isThrownBy(() -> Checkpoint.restore(file, new double[3]))
                .withMessageContaining("[2], not [3]");
    }
}
