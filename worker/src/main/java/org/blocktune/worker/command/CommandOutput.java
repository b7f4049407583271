package org.blocktune.worker.command;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.secret.Redactor;
import org.blocktune.worker.output.ContinuedReader;
import org.blocktune.worker.output.LineSplitter;
import org.blocktune.worker.output.SignalNotice;
import org.blocktune.worker.output.Tail;
import org.jspecify.annotations.Nullable;

/** Copies a command's output to its log, and reads it on the way. Thread-safe. */
final class CommandOutput {
    private static final long POLL_MILLIS = 10;

    private final OutputStream log;
    private final @Nullable ContinuedReader reader;
    private final Redactor redactor;
    private final Tail tail = new Tail();
    private final SignalNotice signalNotice = new SignalNotice();
    private final LineSplitter lines;
    private final CountDownLatch ended = new CountDownLatch(1);
    /** Whether all that has been written so far has been read. */
    private volatile boolean waiting;

    private volatile @Nullable String logProblem;
    private volatile boolean ambiguous;
    private boolean finished;
    private long lineCount;

    /** Only a leader has a {@code reader}. */
    CommandOutput(OutputStream log, @Nullable ContinuedReader reader, Redactor redactor) {
        this.redactor = redactor;
        this.log = log;
        this.reader = reader;
        lines = new LineSplitter(line -> {
            tail.accept(line);
            signalNotice.accept(line);
            lineCount = line.number();
            if (reader != null && !finished) {
                reader.accept(line);
            }
        });
    }

    /** Reads to the stream's end, and closes the log. */
    void copy(InputStream in) {
        byte[] buffer = new byte[LineSplitter.CAPACITY];
        // When a process exits, the JDK takes this lock and closes the pipe. Holding it keeps the pipe open for a
        // child that has yet to pass on the last lines, as with "exec > >(tee log)".
        synchronized (in) {
            try (in;
                    log) {
                while (true) {
                    waiting = true;
                    int count = in.read(buffer);
                    waiting = false;
                    if (count < 0) {
                        break;
                    }
                    // The log comes first, since it is all that a later attempt has if this process is killed.
                    write(buffer, count);
                    read(buffer, count);
                }
            } catch (IOException e) {
                logProblem = e.getMessage();
            } finally {
                ended.countDown();
            }
        }
    }

    /** Reads bytes that are already in the log. */
    synchronized void read(byte[] buffer, int count) {
        if (!finished) {
            lines.accept(buffer, count);
            ambiguous = reader != null && reader.isAmbiguous();
        }
    }

    /** A full disk must not cost a result that hours went into, so reading goes on. */
    private void write(byte[] buffer, int count) {
        try {
            log.write(buffer, 0, count);
        } catch (IOException e) {
            logProblem = e.getMessage();
        }
    }

    /** Waits for the end of the stream, for at most that long. */
    void awaitEnd(Duration limit) throws InterruptedException {
        ended.await(limit.toNanos(), TimeUnit.NANOSECONDS);
    }

    /**
     * Waits until the stream has ended or has run dry, since a process that escaped may hold it open for ever. A slow
     * disk is waited for: the result may still be in the pipe.
     */
    void drain(BooleanSupplier stopped) throws InterruptedException {
        int dry = 0;
        while (dry < 50 && !ended.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
            dry += waiting || stopped.getAsBoolean() ? 1 : 0;
        }
    }

    /** Ends the reading. Unless the output is {@code whole}, a last line with no end may be cut short, and gives no value. */
    synchronized void finish(boolean whole) {
        finished = !whole;
        lines.finish();
        finished = true;
    }

    /** See {@link SignalNotice#words}. */
    synchronized @Nullable String signalNotice() {
        return signalNotice.words();
    }

    synchronized long lineCount() {
        return lineCount;
    }

    /** Whether a line could be read in two ways, so that the command need not go on. */
    boolean isAmbiguous() {
        return ambiguous;
    }

    /** What the output so far gives; see {@link ContinuedReader#outcome}. */
    synchronized Outcome result() {
        return reader == null ? Outcome.done() : reader.outcome();
    }

    /** The cause, with the last lines below it. */
    synchronized String error(String cause) {
        return cause + (logProblem == null ? "" : " (its log is incomplete: " + logProblem + ")") + tail.show(redactor);
    }
}
