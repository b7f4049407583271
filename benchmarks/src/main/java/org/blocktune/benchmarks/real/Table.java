package org.blocktune.benchmarks.real;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.zip.GZIPInputStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.lang3.math.NumberUtils;
import org.blocktune.optimizer.space.Parameter;

/** A gzipped CSV file with a header, and a row for each point that was trained. */
record Table(List<String> columns, List<CSVRecord> rows) {
    static Table read(Path file) {
        try (Reader text =
                        new InputStreamReader(new GZIPInputStream(Files.newInputStream(file)), StandardCharsets.UTF_8);
                CSVParser parser = CSVFormat.DEFAULT.builder().setHeader().get().parse(text)) {
            return new Table(parser.getHeaderNames(), parser.getRecords());
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + file, e);
        }
    }

    /** Each row's numbers in the columns whose names match. An empty cell is NaN. */
    List<double[]> numbers(String pattern, DoubleUnaryOperator toLoss) {
        int[] matching = columns.stream()
                .filter(column -> column.matches(pattern))
                .mapToInt(columns::indexOf)
                .toArray();
        if (matching.length == 0) {
            throw new IllegalArgumentException("no column matches " + pattern + " among " + columns);
        }
        return rows.stream()
                .map(row -> Arrays.stream(matching)
                        .mapToDouble(column -> NumberUtils.toDouble(row.get(column), Double.NaN))
                        .map(toLoss)
                        .toArray())
                .toList();
    }

    /** A column of numbers, as the parameter's coordinates. */
    NearestRow.Column column(Parameter parameter, DoubleUnaryOperator toValue, double weight) {
        double[] units = rows.stream()
                .mapToDouble(
                        row -> parameter.toUnit(toValue.applyAsDouble(Double.parseDouble(row.get(parameter.name())))))
                .toArray();
        return new NearestRow.Column(parameter, units, weight);
    }

    /** The columns of a grid that vary. Texts become a choice, and numbers an index into their sorted values. */
    List<NearestRow.Column> grid(int from, int to) {
        List<NearestRow.Column> found = new ArrayList<>();
        for (String name : columns.subList(from, to)) {
            List<String> cells = rows.stream().map(row -> row.get(name)).toList();
            List<String> levels =
                    new ArrayList<>(cells.stream().distinct().sorted().toList());
            boolean numeric = levels.stream().allMatch(NumberUtils::isCreatable);
            if (numeric) {
                levels.sort((a, b) -> Double.compare(Double.parseDouble(a), Double.parseDouble(b)));
            }
            if (levels.size() > 1) {
                Parameter parameter =
                        numeric ? Parameter.integer(name, 0, levels.size() - 1L) : Parameter.choice(name, levels);
                double[] units = cells.stream()
                        .mapToDouble(cell -> parameter.toUnit(parameter.valueAt(levels.indexOf(cell))))
                        .toArray();
                found.add(new NearestRow.Column(parameter, units, 1));
            }
        }
        return found;
    }
}
