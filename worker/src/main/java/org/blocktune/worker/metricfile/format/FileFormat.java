package org.blocktune.worker.metricfile.format;

import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;

/** The formats of metric files. A format's library is loaded only when a file needs it. */
public enum FileFormat {
    /** Any number of values, so JSON Lines too. */
    JSON,
    CSV,
    EVENTS;

    /** How many of a file's first bytes {@link #parser} needs, if the file has them. */
    public static final int HEAD_BYTES = 4096;

    /** The format that a file's name stands for. */
    public static Optional<FileFormat> ofName(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return switch (lower.substring(lower.lastIndexOf('.') + 1)) {
            case "json", "jsonl", "ndjson" -> Optional.of(JSON);
            case "csv", "tsv" -> Optional.of(CSV);
            default ->
                lower.contains("tfevents") && !lower.endsWith(".profile-empty")
                        ? Optional.of(EVENTS)
                        : Optional.empty();
        };
    }

    /**
     * A parser for the file with this name and these first bytes; empty while they are too few to choose one.
     *
     * @param isCounter whether a TensorBoard tag counts steps for the other tags
     */
    public static Optional<RowParser> parser(
            String name, byte[] head, boolean last, RowParser.State state, Predicate<String> isCounter) {
        Encoding encoding = Encoding.of(head);
        String text =
                encoding.decode(head, encoding.markLength(head), head.length).stripLeading();
        Optional<FileFormat> named = ofName(name);
        boolean tooFew = named.isPresent() ? head.length < 3 : head.length < EventParser.HEADER_BYTES || text.isEmpty();
        if (tooFew && !last && head.length < HEAD_BYTES) {
            return Optional.empty();
        }
        FileFormat format = named.orElseGet(() ->
                EventParser.hasHeader(head, 0) ? EVENTS : text.startsWith("{") || text.startsWith("[") ? JSON : CSV);
        return Optional.of(
                switch (format) {
                    case JSON -> new JsonRowParser(encoding, state);
                    case CSV -> new CsvRowParser(encoding, state);
                    case EVENTS -> new EventParser(isCounter);
                });
    }
}
