package org.blocktune.worker.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.blocktune.model.FileAccess;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;
import org.blocktune.worker.output.LineSplitter;
import org.blocktune.worker.output.OutputLine;
import org.blocktune.worker.output.RelevantLines;
import org.blocktune.worker.output.WantedMetrics;
import org.blocktune.worker.runner.CappedLog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputHistoryTest {
    @TempDir
    Path folder;

    private OutputHistory attempt(int number, boolean continues, String output) throws IOException {
        Path log = folder.resolve("rank-0.log");
        OutputHistory history = new OutputHistory(
                log,
                new Attempt(0, number, 0, 0, Map.of(), continues),
                new RelevantLines(new WantedMetrics("loss", false, ReadingRules.DEFAULT, List.of())),
                FileAccess.EVERYONE);
        try (OutputStream out = new CappedLog(log, FileAccess.EVERYONE, 1 << 20, history)) {
            out.write(output.getBytes(StandardCharsets.UTF_8));
        }
        return history;
    }

    private static List<OutputLine> lines(OutputHistory history, int attempt) throws IOException {
        List<OutputLine> lines = new ArrayList<>();
        history.read(attempt, lines::add);
        return lines;
    }

    @Test
    void keepsEveryRelevantLineOfALogThatLostItsMiddle() throws IOException {
        String noisy = IntStream.range(0, 300)
                .mapToObj(epoch -> "Epoch " + epoch + "\n" + "some noise\n".repeat(1000) + "\rloss=9\r      \rloss="
                        + epoch + "\n")
                .collect(Collectors.joining());
        List<OutputLine> expected = new ArrayList<>();
        byte[] bytes = noisy.getBytes(StandardCharsets.UTF_8);
        new LineSplitter(expected::add).accept(bytes, bytes.length);
        attempt(1, false, "loss=5");
        attempt(2, true, noisy);
        OutputHistory history = attempt(3, true, "");
        assertThat(folder.resolve("rank-0.log")).content().doesNotContain("loss=150\n");
        assertThat(lines(history, 0)).extracting(OutputLine::text).containsExactly("loss=5");
        RelevantLines relevant = new RelevantLines(new WantedMetrics("loss", false, ReadingRules.DEFAULT, List.of()));
        assertThat(lines(history, 1).stream().filter(relevant).toList())
                .isEqualTo(expected.stream().filter(relevant).toList());
        assertThat(history.hasFiles()).isFalse();
    }

    @Test
    void anAttemptThatDoesNotContinueStartsANewCurve() throws IOException {
        attempt(1, false, "loss=1\n");
        assertThat(attempt(2, false, "loss=2\n").attempts()).isZero();
        OutputHistory history = attempt(3, true, "loss=3\n");
        assertThat(history.attempts()).isOne();
        assertThat(lines(history, 0)).extracting(OutputLine::text).containsExactly("loss=2");
    }

    @Test
    void aLogWithNoIndexHoldsAllTheEarlierAttempts() throws IOException {
        Files.writeString(folder.resolve("rank-0.log"), "loss=1\nloss=2\n");
        OutputHistory history = attempt(3, true, "loss=3\n");
        assertThat(history.firstHoldsSeveral()).isTrue();
        assertThat(lines(history, 0)).hasSize(2);
    }
}
