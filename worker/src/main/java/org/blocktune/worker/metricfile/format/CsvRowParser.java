package org.blocktune.worker.metricfile.format;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** Parses a table with a header line. A line counts only once its end is written, or the writer has finished. */
final class CsvRowParser implements RowParser {
    /** Blank lines, the JSON comment of Gym's monitor, a spreadsheet's {@code sep=;}, and then the header. */
    private static final Pattern HEADER =
            Pattern.compile("\\s*+(?:(?:#\\{|\"?sep=)[^\\r\\n]*+\\s*+)?+#?([^\\r\\n]++)(?:\\r\\n|\\r|\\n|\\z)");

    private static final Pattern FIRST_LINE = Pattern.compile("[^\\r\\n]*+[\\r\\n]");

    private final Encoding encoding;
    private CSVFormat format = CSVFormat.DEFAULT;
    private @Nullable String header;
    private List<String> names = List.of();
    private long lines;

    CsvRowParser(Encoding encoding, State state) {
        this.encoding = encoding;
        lines = state.lines();
        if (state.header() != null) {
            setHeader(state.header());
        }
    }

    @Override
    public Progress parse(byte[] bytes, int from, boolean last, Consumer<Row> rows) {
        int start = encoding.skipMark(bytes, from);
        String all = encoding.units(bytes, start);
        String text = last ? all : all.substring(0, Math.max(all.lastIndexOf('\n'), all.lastIndexOf('\r')) + 1);
        if (text.indexOf('\0') >= 0) {
            return new Progress(from, "is not text, JSON or a TensorBoard event file");
        }
        int body = 0;
        if (header == null) {
            Matcher first = HEADER.matcher(text);
            if (!first.lookingAt()) {
                return new Progress(text.isBlank() ? start + text.length() * encoding.width : from, null);
            }
            String problem = setHeader(first.group(1));
            if (problem != null) {
                return new Progress(from, problem);
            }
            body = first.end();
            countLines(text, 0, body);
        }
        Progress progress = parseRows(text.substring(body), rows);
        return new Progress(start + (body + progress.end()) * encoding.width, progress.problem());
    }

    @Override
    public Start startsAt(byte[] bytes, int from, boolean last) {
        Matcher line = FIRST_LINE.matcher(encoding.units(bytes, from) + (last ? "\n" : ""));
        if (!line.lookingAt()) {
            return Start.TOO_SOON_TO_TELL;
        }
        List<String> cells = cells(line.group());
        // A bare line end belongs to the record before it.
        boolean whole =
                header != null && cells.size() == names.size() && !cells.get(0).isEmpty();
        return whole ? Start.RECORD : Start.NO_RECORD;
    }

    @Override
    public State state() {
        return new State(lines, header);
    }

    /** The library tells where a record starts, but not where it ends, so each one is taken when the next is found. */
    private Progress parseRows(String text, Consumer<Row> rows) {
        CSVRecord pending = null;
        int taken = 0;
        try (CSVParser parser = CSVParser.parse(text, format)) {
            for (CSVRecord next : parser) {
                int end = (int) next.getCharacterPosition();
                String problem = pending == null ? null : take(pending, text, end, rows);
                if (problem != null) {
                    return new Progress(taken, problem);
                }
                pending = next;
                taken = end;
            }
        } catch (IOException | UncheckedIOException e) {
            return new Progress(taken, "has a quote that is not closed, on line " + (lines + 1) + " or the next");
        }
        String problem = pending == null ? null : take(pending, text, text.length(), rows);
        return new Progress(problem == null ? text.length() : taken, problem);
    }

    /** Passes on the record that ends at {@code end}, or says what is wrong with it. */
    private @Nullable String take(CSVRecord cells, String text, int end, Consumer<Row> rows) {
        int start = (int) cells.getCharacterPosition();
        boolean blank = cells.stream().allMatch(String::isEmpty);
        boolean ended = text.charAt(end - 1) == '\n' || text.charAt(end - 1) == '\r';
        if (!blank && !ended && cells.size() < names.size()) {
            return "ends in the middle of line " + (lines + 1);
        }
        Row row = Row.empty("", lines + 1);
        for (int i = 0; i < names.size(); i++) {
            if (!names.get(i).isEmpty()) {
                row.put(names.get(i), i < cells.size() ? encoding.text(cells.get(i)) : "");
            }
        }
        String problem = null;
        if (row.numbers().isEmpty() && isHeader(cells)) {
            problem = setHeader(text.substring(start, end));
        } else if (!cells.stream().skip(names.size()).allMatch(String::isEmpty)) {
            problem = "has " + cells.size() + " cells on line " + (lines + 1) + ", but " + names.size()
                    + " names in its header. Write a name for each column, and numbers with a decimal point";
        } else if (!blank) {
            rows.accept(row);
        }
        if (problem == null) {
            countLines(text, start, end);
        }
        return problem;
    }

    /** A script that appends to its file may write the header again. */
    private boolean isHeader(CSVRecord cells) {
        return 2
                        * cells.stream()
                                .map(encoding::text)
                                .filter(cell -> !cell.isEmpty() && names.contains(cell))
                                .count()
                > names.size();
    }

    /** Says what is wrong with the line, if it cannot be the header. */
    private @Nullable String setHeader(String line) {
        char delimiter = Stream.of(',', '\t', ';')
                .max(Comparator.comparingLong(
                        one -> line.chars().filter(c -> c == one).count()))
                .orElseThrow();
        format = CSVFormat.DEFAULT
                .builder()
                .setDelimiter(delimiter)
                .setIgnoreSurroundingSpaces(true)
                .setIgnoreEmptyLines(false)
                .setTrailingData(true)
                .get();
        List<String> given = cells(line).stream().map(encoding::text).toList();
        Row asValues = Row.empty("", 0);
        Set<String> distinct = new HashSet<>();
        for (String name : given) {
            asValues.put(name, name);
            if (!name.isEmpty() && !distinct.add(name) && !asValues.numbers().containsKey(name)) {
                return "has two columns named " + name + ". Rename one";
            }
        }
        if (asValues.texts().isEmpty()) {
            return "has no header. Write the columns' names on its first line";
        }
        names = given;
        header = line;
        return null;
    }

    /** None if the line has an open quote. */
    private List<String> cells(String line) {
        try (CSVParser parser = CSVParser.parse(line, format)) {
            return parser.stream().findFirst().map(CSVRecord::toList).orElse(List.of());
        } catch (IOException | UncheckedIOException e) {
            return List.of();
        }
    }

    private void countLines(String text, int from, int to) {
        for (int at = from; at < to; at++) {
            lines += text.charAt(at) == '\n' ? 1 : 0;
        }
    }
}
