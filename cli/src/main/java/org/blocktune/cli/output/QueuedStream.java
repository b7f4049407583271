package org.blocktune.cli.output;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;

/** A standard stream that writes through an {@link OutputQueue}. What is printed to it in the usual way may be dropped. */
public final class QueuedStream extends PrintStream {
    private final OutputQueue queue;
    private final String essentialPrefix;

    QueuedStream(OutputQueue queue, String essentialPrefix, boolean urgent) {
        super(new Adapter(queue, urgent), false, StandardCharsets.UTF_8);
        this.queue = queue;
        this.essentialPrefix = essentialPrefix;
    }

    public OutputQueue queue() {
        return queue;
    }

    /** Prints text without this stream's lock, which other threads share. Essential text must be whole lines. */
    public void print(String text, boolean essential) {
        String prefixed = essential ? text.replaceAll("(?dm)^", Matcher.quoteReplacement(essentialPrefix)) : text;
        queue.add(prefixed.getBytes(StandardCharsets.UTF_8), essential);
    }

    private static final class Adapter extends OutputStream {
        private static final long WAIT_MILLIS = 100;
        private static final long NANOS_BETWEEN_WAITS = 1_000_000_000;

        private final OutputQueue queue;
        private final boolean urgent;
        private long nextWait = System.nanoTime();

        Adapter(OutputQueue queue, boolean urgent) {
            this.queue = queue;
            this.urgent = urgent;
        }

        @Override
        public void write(int oneByte) {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            queue.add(Arrays.copyOfRange(bytes, offset, offset + length), false);
            // A fatal error is printed just before the JVM halts, so standard error waits for its write, but seldom and
            // briefly.
            if (urgent && System.nanoTime() - nextWait >= 0) {
                queue.written()
                        .completeOnTimeout(null, WAIT_MILLIS, TimeUnit.MILLISECONDS)
                        .join();
                nextWait = System.nanoTime() + NANOS_BETWEEN_WAITS;
            }
        }
    }
}
