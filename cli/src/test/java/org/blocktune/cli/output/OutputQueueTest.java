package org.blocktune.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OutputQueueTest {
    /** Takes nothing until it is opened, and can be made to fail. */
    private static final class PausedChannel implements WritableByteChannel {
        final CompletableFuture<Void> entered = new CompletableFuture<>();
        final CompletableFuture<Void> opened = new CompletableFuture<>();
        final ByteArrayOutputStream taken = new ByteArrayOutputStream();
        volatile boolean failing;
        private boolean full;

        @Override
        public int write(ByteBuffer buffer) throws IOException {
            entered.complete(null);
            opened.join();
            if (failing) {
                throw new IOException("No space left on device");
            }
            // Every other write finds it full, as a non-blocking descriptor can be.
            full = !full;
            byte[] bytes = new byte[full ? 0 : buffer.remaining()];
            buffer.get(bytes);
            taken.writeBytes(bytes);
            return bytes.length;
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void close() {}
    }

    private final PausedChannel out = new PausedChannel();
    private final PausedChannel err = new PausedChannel();
    private final OutputQueue fallback = OutputQueue.start("err", err, null);
    private final OutputQueue queue = OutputQueue.start("out", out, fallback);

    private void add(String text, boolean essential) {
        queue.add(text.getBytes(UTF_8), essential);
    }

    private String read() {
        out.opened.complete(null);
        queue.written().join();
        return out.taken.toString(UTF_8);
    }

    @Test
    void theOldestLinesAreDroppedAndCountedButNoEssentialOne() {
        add("a bar with no line end", false);
        out.entered.join();
        add("-".repeat(OutputQueue.MAX_BYTES / 32), false);
        int total = 20_000;
        for (int i = 0; i < total; i++) {
            add("line " + i + " ", false);
            add("x".repeat(1000) + "\n", false);
        }
        add("summary\n", true);
        add("y".repeat(OutputQueue.MAX_BYTES / 2) + "\n", false);

        String text = read();
        List<String> lines = text.lines().toList();
        assertThat(text.length()).isLessThan(OutputQueue.MAX_BYTES);
        assertThat(lines.get(0)).isEqualTo("a bar with no line end" + "-".repeat(OutputQueue.MAX_BYTES / 32));
        int dropped = Integer.parseInt(lines.get(1).replaceFirst("\\[(\\d+) lines dropped here.*", "$1"));
        assertThat(lines.subList(2, lines.size() - 2))
                .isEqualTo(IntStream.range(dropped, total)
                        .mapToObj(i -> "line " + i + " " + "x".repeat(1000))
                        .toList());
        assertThat(lines.get(lines.size() - 2)).isEqualTo("summary");
    }

    @Test
    void aLineThatComesInPiecesIsPrintedWholeOrCountedButNeverBoth() {
        add("the start, ", false);
        out.entered.join();
        add("the middle ", false);
        add("and the end\n", false);
        add("dropped\n", false);
        add("x".repeat(OutputQueue.MAX_BYTES) + "\n", false);
        add("last\n", false);

        assertThat(read()).matches("the start, the middle and the end\n\\[2 lines dropped here.*]\nlast\n");
    }

    @Test
    void essentialLinesOutlastAnyAmountOfLaterOutput() {
        add("first\n", false);
        out.entered.join();
        add("warning\n", true);
        add("dropped\n", false);
        add("summary\n", true);
        add("x".repeat(OutputQueue.MAX_BYTES) + "\n", false);
        add("last\n", false);

        assertThat(read()).matches("first\nwarning\nsummary\n\\[2 lines dropped here.*]\nlast\n");
    }

    @Test
    void afterAFailedWriteEssentialLinesGoToTheFallbackAndTheRestAreCounted() {
        out.failing = true;
        err.opened.complete(null);
        add("one\ntwo\n", false);
        add("summary\n", true);
        assertThat(read()).isEmpty();
        fallback.written().join();
        assertThat(err.taken.toString(UTF_8)).isEqualTo("summary\n");

        out.failing = false;
        add("three\n", false);
        assertThat(read()).matches("\\[2 lines dropped here.*]\nthree\n");
    }
}
