package org.blocktune.report.dashboard;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.blocktune.model.TerminalEscaper;
import org.jspecify.annotations.Nullable;

/**
 * The end of one rank's log of a trial.
 *
 * @param ranks those that have a log
 * @param rank null if none has
 * @param skipped the bytes before {@code text}
 */
record LogTail(List<Integer> ranks, @Nullable Integer rank, String text, long skipped) {
    static final int MOST_BYTES = 256 * 1024;
    private static final Pattern TERMINAL_CODE = Pattern.compile("\\e\\[[0-?]*+[ -/]*+[@-~]");
    private static final Pattern NAME = Pattern.compile("rank-(\\d{1,9})\\.log");

    /** Reads that rank's log or, if it has none, the lowest rank's. */
    static LogTail read(@Nullable Path directory, int trial, int rank, UnaryOperator<String> redactor)
            throws IOException {
        NavigableMap<Integer, Path> logs = directory == null ? new TreeMap<>() : logs(directory.toRealPath(), trial);
        Map.Entry<Integer, Path> log = logs.containsKey(rank) ? logs.floorEntry(rank) : logs.firstEntry();
        if (log == null) {
            return new LogTail(List.of(), null, "", 0);
        }
        try (FileChannel channel =
                        FileChannel.open(log.getValue(), StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);
                InputStream in = Channels.newInputStream(channel)) {
            long skipped = Math.max(0, channel.size() - MOST_BYTES);
            channel.position(skipped);
            String text = new String(in.readNBytes(MOST_BYTES), StandardCharsets.UTF_8);
            // The cut may have left the end of a secret, which would not be found.
            String whole = skipped == 0 ? text : text.replaceFirst("^\\S{1,4096}+(?=\\s)", "");
            String plain = overwritten(TERMINAL_CODE.matcher(whole).replaceAll(""));
            return new LogTail(
                    List.copyOf(logs.keySet()), log.getKey(), TerminalEscaper.text(redactor.apply(plain)), skipped);
        }
    }

    /** A trial writes what it likes in its directory. A link could lead out of the sweep's, and a pipe never ends. */
    private static NavigableMap<Integer, Path> logs(Path root, int trial) throws IOException {
        NavigableMap<Integer, Path> logs = new TreeMap<>();
        Path folder = root.resolve("trials/" + trial);
        if (Files.isDirectory(folder) && folder.toRealPath().startsWith(root)) {
            try (Stream<Path> files = Files.list(folder.toRealPath())) {
                files.forEach(file -> {
                    Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
                    if (name.matches() && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                        logs.put(Integer.parseInt(name.group(1)), file);
                    }
                });
            }
        }
        return logs;
    }

    /** Of a progress bar that redraws itself after each carriage return, keeps what a terminal would be left with. */
    private static String overwritten(String text) {
        return Arrays.stream(text.split("\n", -1))
                .map(line -> Arrays.stream(line.split("\r")).reduce("", (earlier, later) -> later))
                .collect(Collectors.joining("\n"));
    }
}
