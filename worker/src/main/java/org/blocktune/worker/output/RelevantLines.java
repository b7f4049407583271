package org.blocktune.worker.output;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;
import org.jspecify.annotations.Nullable;

/** Tells the lines that can affect a reading: those with the metric, a recorded name, an epoch, a fold or a phase. */
public final class RelevantLines implements Predicate<OutputLine> {
    private final List<String> lastNames;
    private final @Nullable String stepName;
    private final @Nullable UserPattern pattern;

    public RelevantLines(WantedMetrics wanted) {
        ReadingRules rules = wanted.rules();
        lastNames = Stream.concat(
                        rules.pattern() == null ? Stream.of(wanted.metric()) : Stream.empty(),
                        wanted.recorded().stream())
                .map(LineParser::lastName)
                .toList();
        stepName = rules.step();
        pattern = rules.pattern() == null ? null : UserPattern.compile(rules.pattern());
    }

    @Override
    public boolean test(OutputLine line) {
        String text = line.text();
        return hasName(text)
                || (pattern != null && !pattern.find(line).isEmpty())
                || StepCounters.in(text, stepName).epoch() != null
                || StepCounters.numberAfter("fold", text) != null
                || EpochHeadings.phaseIn(line) != null;
    }

    private boolean hasName(String text) {
        for (String name : lastNames) {
            if (text.contains(name)) {
                return true;
            }
        }
        return false;
    }

    /**
     * Writes lines as an output that reads the same, with a dot in place of each irrelevant line. The dots keep the
     * distances between lines, and compress to almost nothing. Throws {@link UncheckedIOException}.
     */
    public Consumer<OutputLine> copyTo(Writer out) {
        return new Consumer<>() {
            private long number = 1;
            private boolean returned;

            @Override
            public void accept(OutputLine line) {
                // The output may end in mid-line, and the rest of that line may hold the metric.
                boolean last = line.ending() == OutputLine.Ending.NONE
                        && line.to() == line.text().length();
                String text = last || line.text().isBlank() || test(line)
                        ? line.text().substring(line.from(), line.to())
                        : ".";
                try {
                    for (; number < line.number(); number++) {
                        out.write('\n');
                        returned = false;
                    }
                    out.write(line.redrawn() && !returned && line.from() == 0 ? "\r" + text : text);
                    out.write(
                            switch (line.ending()) {
                                case NEWLINE -> "\n";
                                case RETURN -> "\r";
                                case NONE -> "";
                            });
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                returned = line.ending() == OutputLine.Ending.RETURN;
                number += line.ending() == OutputLine.Ending.NEWLINE ? 1 : 0;
            }
        };
    }
}
