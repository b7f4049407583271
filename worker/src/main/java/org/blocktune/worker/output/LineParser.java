package org.blocktune.worker.output;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.blocktune.model.attempt.Split;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;
import org.blocktune.worker.output.ValueSource.Form;
import org.jspecify.annotations.Nullable;

/** The first stage: turns each line into the readings of one name, at most one for each source. */
final class LineParser {
    private static final int MOST_NAMES = 40;
    private static final int LABEL_LENGTH = 200;

    interface ReadingListener {
        void read(MetricReading reading);

        /** A line has named a later epoch than the one before. */
        void epochAdvanced();
    }

    private final String metric;
    private final @Nullable String stepName;
    private final @Nullable UserPattern pattern;
    private final boolean namesSplit;
    private final String lastName;
    private final ReadingListener listener;
    private final EpochHeadings headings;
    private final NameValueScanner scanner = new NameValueScanner();
    private final ValueParser jsonValues = new ValueParser();
    private final Set<String> namesSeen = new LinkedHashSet<>();
    private boolean hasNumber;

    LineParser(String metric, ReadingRules rules, EpochHeadings headings, ReadingListener listener) {
        this.metric = metric;
        this.headings = headings;
        this.listener = listener;
        stepName = rules.step();
        pattern = rules.pattern() == null ? null : UserPattern.compile(rules.pattern());
        namesSplit = pattern == null && Qualifiers.namesSplit(metric);
        lastName = lastName(metric);
    }

    /** What every line with this name holds: in JSON, {@code val.loss} may be a nested key. */
    static String lastName(String name) {
        return name.substring(name.lastIndexOf('.') + 1);
    }

    void accept(OutputLine line) {
        int end = line.isWhole() ? ProgressBars.end(line) : 0;
        if (end == 0 || end == line.text().length()) {
            accept(line, end > 0);
        } else {
            accept(line.part(0, end, line.redrawn()), true);
            accept(line.part(end, line.text().length(), false), false);
        }
    }

    /** The names that had numbers, while the metric had none. */
    Set<String> namesSeen() {
        return namesSeen;
    }

    private void accept(OutputLine line, boolean bar) {
        String text = line.text();
        boolean candidate = pattern == null && text.contains(lastName);
        JsonLine json = candidate ? JsonLine.parse(line) : null;
        List<Mention> mentions = json == null ? List.of() : json.find(metric, line, jsonValues);
        if (candidate && mentions.isEmpty()) {
            json = null;
            mentions = scanner.find(metric, line);
        }
        Double patternStep = null;
        if (pattern != null) {
            mentions = new ArrayList<>();
            for (UserPattern.ValueMatch match : pattern.find(line)) {
                Split split = Qualifiers.around(text, match.start(), match.start());
                mentions.add(new Mention(metric, match.value(), Form.PAIR, split, match.start(), 0));
                patternStep = match.step();
            }
        }
        StepCounters counters = patternStep != null
                ? new StepCounters(null, patternStep)
                : json != null ? json.counters(stepName) : StepCounters.in(text, stepName);
        boolean looksBack = patternStep == null
                && json == null
                && Qualifiers.looksBack(
                        text,
                        mentions.isEmpty() ? text.length() : mentions.get(0).start());
        if (headings.accept(line, looksBack ? null : counters.epoch(), bar)) {
            listener.epochAdvanced();
        }
        if (!mentions.isEmpty()) {
            emit(line, bar, json, mentions, looksBack ? null : counters);
        }
        if (!hasNumber && namesSeen.size() < MOST_NAMES) {
            scanner.findAll(line).stream()
                    .filter(mention -> mention.value().isNumber())
                    .limit(MOST_NAMES - namesSeen.size())
                    .forEach(mention -> namesSeen.add(mention.name()));
        }
    }

    /** {@code counters} is null for a line that is about an earlier step. */
    private void emit(
            OutputLine line,
            boolean bar,
            @Nullable JsonLine json,
            List<Mention> mentions,
            @Nullable StepCounters counters) {
        MetricReading.Heading heading = counters == null ? null : headings.take(line, counters.isEmpty());
        for (Mention mention : mentions.size() == 1 ? mentions : onePerSource(mentions)) {
            hasNumber |= mention.value().isNumber();
            listener.read(new MetricReading(
                    metric,
                    sourceOf(mention, bar),
                    mention.value(),
                    counters == null ? StepCounters.NONE : counters,
                    heading,
                    headings.fold(),
                    label(line.text(), mention.start() + (pattern == null ? metric.length() + 2 : 0)),
                    line,
                    () -> others(line, json, mention)));
        }
    }

    private List<Mention> onePerSource(List<Mention> mentions) {
        Map<ValueSource, Mention> chosen = new LinkedHashMap<>();
        for (Mention mention : mentions) {
            chosen.merge(sourceOf(mention, false), mention, (earlier, later) -> {
                boolean prose = later.value().kind() == ParsedValue.Kind.TEXT;
                return prose || later.distance() > earlier.distance() ? earlier : later;
            });
        }
        return List.copyOf(chosen.values());
    }

    private ValueSource sourceOf(Mention mention, boolean bar) {
        return new ValueSource(mention.form(), namesSplit ? Split.UNSTATED : mention.split(), bar);
    }

    /** Of a name that is on the line twice, the value on the metric's own split counts. */
    private Map<String, Double> others(OutputLine line, @Nullable JsonLine json, Mention own) {
        List<Mention> all = json != null ? json.findAll(line) : new NameValueScanner().findAll(line);
        Map<String, Mention> chosen = new LinkedHashMap<>();
        for (Mention other : all) {
            boolean isMetric = other.name().equals(metric) || metric.endsWith(" " + other.name());
            if (!isMetric
                    && Double.isFinite(other.value().number())
                    && (other.form() == Form.PAIR || own.form() != Form.PAIR)
                    && (chosen.size() < MOST_NAMES || chosen.containsKey(other.name()))) {
                chosen.merge(
                        other.name(),
                        other,
                        (earlier, later) ->
                                earlier.split() == own.split() && later.split() != own.split() ? earlier : later);
            }
        }
        Map<String, Double> others = new LinkedHashMap<>();
        chosen.forEach((name, other) -> others.put(name, other.value().number()));
        return others;
    }

    /** Hashes the letters and separators up to {@code end}, less the first letter of a word for no value. */
    private int label(String text, int end) {
        int hash = 0;
        int last = Math.min(Math.min(end, text.length()), LABEL_LENGTH);
        for (int at = 0; at < last; at++) {
            char c = text.charAt(at);
            boolean afterName = pattern == null && at >= end - 2;
            if (c == '=' || c == ':' || (ValueParser.isLetter(c) && !afterName)) {
                hash = 31 * hash + c;
            }
        }
        return hash;
    }
}
