package org.blocktune.worker.runner;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.blocktune.model.FileAccess;
import org.jspecify.annotations.Nullable;

/**
 * What a Java trial has reported and recorded, kept in its directory so that a later attempt can go on from it. A short
 * trial that never asks for its directory costs no disk operation. Not thread-safe.
 */
public final class ReportHistory implements AutoCloseable {
    private static final String NAME = ".blocktune-reports";
    private static final long WRITE_AFTER_NANOS = 1_000_000_000;
    private static final int MOST_UNWRITTEN = 1 << 20;

    /** A stored format: the attempt, then {@code step} and its number or {@code metric} and its URL-encoded name, then the value. */
    private static final Pattern ENTRY = Pattern.compile(
            "(\\d{1,9}) (?:step (-?\\d{1,19})|metric (\\S*)) (NaN|-?Infinity|-?\\d+\\.\\d+(?:E-?\\d+)?) ;");

    /** Receives what earlier attempts gave, in their order. */
    public interface Replay {
        void report(long step, double value);

        void record(String name, double value);
    }

    private final AttemptContext context;
    private final FileAccess access;
    private final long started = System.nanoTime();
    private final StringBuilder unwritten = new StringBuilder("\n");
    private @Nullable OutputStream out;
    private boolean writing;
    private boolean closed;

    public ReportHistory(AttemptContext context, FileAccess access) throws IOException {
        this.context = context;
        this.access = access;
        closed = !context.keepsReports();
        if (!closed && context.attempt().number() > 1 && !context.attempt().continues()) {
            Files.deleteIfExists(file());
        }
    }

    public void report(long step, double value) {
        if (!closed) {
            add("step " + step, value);
        }
    }

    public void record(String name, double value) {
        if (!closed) {
            add("metric " + URLEncoder.encode(name, StandardCharsets.UTF_8), value);
        }
    }

    /** From now on each entry is written at once: the trial may keep a checkpoint, or is being stopped. */
    public void startWriting() {
        writing = true;
        try {
            if (!closed && unwritten.length() > (out == null ? 1 : 0)) {
                out = out == null ? new CappedLog(file(), access) : out;
                out.write(unwritten.toString().getBytes(StandardCharsets.US_ASCII));
            }
        } catch (IOException | UncheckedIOException e) {
            // Only a later attempt would need it, and this one can still finish.
        }
        unwritten.setLength(out == null ? 1 : 0);
    }

    /** Replays the earlier attempts up to {@code firstStep}, less the steps that a later one of them ran again. */
    public void replay(long firstStep, Replay to) throws IOException {
        if (!context.keepsReports() || !context.attempt().continues() || !Files.exists(file())) {
            return;
        }
        NavigableMap<Integer, Long> firstSteps =
                new TreeMap<>(Map.of(context.attempt().number(), firstStep));
        forEachEntry((attempt, entry) -> {
            if (entry.group(2) != null) {
                firstSteps.putIfAbsent(attempt, Long.valueOf(entry.group(2)));
            }
        });
        Map<Integer, Long> ends = new HashMap<>();
        Set<Integer> superseded = new HashSet<>();
        forEachEntry((attempt, entry) -> {
            double value = Double.parseDouble(entry.group(4));
            if (entry.group(2) != null) {
                long step = Long.parseLong(entry.group(2));
                if (step
                        < ends.computeIfAbsent(
                                attempt,
                                key -> Collections.min(
                                        firstSteps.tailMap(key, false).values()))) {
                    to.report(step, value);
                } else {
                    superseded.add(attempt);
                }
            } else if (!superseded.contains(attempt)) {
                to.record(URLDecoder.decode(entry.group(3), StandardCharsets.UTF_8), value);
            }
        });
    }

    @Override
    public void close() {
        closed = true;
        try {
            if (out != null) {
                out.close();
            }
        } catch (IOException e) {
            // As when a write fails.
        }
    }

    private void add(String what, double value) {
        unwritten
                .append(context.attempt().number())
                .append(' ')
                .append(what)
                .append(' ')
                .append(value)
                .append(" ;\n");
        if (writing || unwritten.length() > MOST_UNWRITTEN || System.nanoTime() - started > WRITE_AFTER_NANOS) {
            startWriting();
        }
    }

    /** Skips a line that was cut short, and what an attempt added after a later one had begun, as a frozen one does. */
    private void forEachEntry(BiConsumer<Integer, MatchResult> action) throws IOException {
        try (BufferedReader lines = new BufferedReader(
                new InputStreamReader(new FileInputStream(file().toFile()), StandardCharsets.ISO_8859_1))) {
            int latest = 0;
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                Matcher entry = ENTRY.matcher(line);
                int attempt = entry.matches() ? Integer.parseInt(entry.group(1)) : -1;
                if (attempt >= latest && attempt < context.attempt().number()) {
                    latest = attempt;
                    action.accept(attempt, entry);
                }
            }
        }
    }

    private Path file() {
        return context.directory().resolve(NAME);
    }
}
