package org.blocktune.cli.importing.optuna;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.blocktune.cli.importing.draft.ImportDraft;
import org.blocktune.cli.importing.draft.PythonValues;
import org.blocktune.cli.importing.optuna.Distribution.Choices;
import org.blocktune.cli.importing.optuna.Distribution.Range;
import org.blocktune.cli.importing.optuna.Study.Trial;
import org.blocktune.cli.writing.ParameterLine;
import org.blocktune.cli.writing.YamlText;

/** Finds a study's space. Optuna stores none: each trial has only the distributions that its own code asked for. */
final class StudySpace {
    /** With more changes than this, a range is taken to be computed in each trial, and not edited between runs. */
    private static final int MAX_EDITS = 3;

    private final ImportDraft draft;
    /** In the order that the parameters first appear. */
    private final Map<String, List<Trial>> trialsWith = new LinkedHashMap<>();

    private final Map<String, Distribution> distributions = new LinkedHashMap<>();
    private final List<String> constraints = new ArrayList<>();

    private StudySpace(Study study, ImportDraft draft) {
        this.draft = draft;
        for (Trial trial : study.trials) {
            trial.params
                    .keySet()
                    .forEach(name -> trialsWith
                            .computeIfAbsent(name, first -> new ArrayList<>())
                            .add(trial));
        }
        trialsWith.forEach((name, trials) -> distributions.put(name, distribution(name, trials)));
    }

    /** Writes {@code space} and {@code constraints}, and returns the lines of the first. */
    static List<ParameterLine> write(Study study, ImportDraft draft) {
        StudySpace space = new StudySpace(study, draft);
        StudyConditions conditions = new StudyConditions(study, space.distributions, draft);
        List<ParameterLine> lines = new ArrayList<>();
        space.distributions.forEach((name, distribution) -> {
            ParameterLine line = space.line(name, distribution);
            Map<String, List<Object>> when = conditions.of(name);
            lines.add(when.isEmpty() ? line : line.with("when", when));
        });
        draft.setSpace(lines);
        if (!space.constraints.isEmpty()) {
            draft.setList("constraints", space.constraints, "");
        }
        return lines;
    }

    /** The latest one, as the study would go on with; or, for a range that each trial computes, one that spans them all. */
    private Distribution distribution(String name, List<Trial> trials) {
        List<Distribution> inTurn = new ArrayList<>();
        long lastChange = 0;
        for (Trial trial : trials) {
            Distribution distribution = of(trial, name);
            if (inTurn.isEmpty() || !inTurn.get(inTurn.size() - 1).equals(distribution)) {
                inTurn.add(distribution);
                lastChange = trial.number;
            }
        }
        Distribution latest = inTurn.get(inTurn.size() - 1);
        if (inTurn.size() == 1) {
            return latest;
        }
        if (!(latest instanceof Range last) || !inTurn.stream().allMatch(latest::isCompatibleWith)) {
            draft.differs(
                    name + " changed its choices or its kind at trial " + lastChange + ". The space has the latest.");
            return latest;
        }
        List<Range> ranges = inTurn.stream().map(Range.class::cast).toList();
        Range span = new Range(
                last.whole(),
                ranges.stream().mapToDouble(Range::low).min().orElseThrow(),
                ranges.stream().mapToDouble(Range::high).max().orElseThrow(),
                last.log(),
                last.step());
        List<String> bounds = new ArrayList<>();
        addBound(bounds, name, trials, " >= ", Range::low);
        addBound(bounds, name, trials, " <= ", Range::high);
        boolean edited =
                ranges.size() <= MAX_EDITS + 1 && ranges.stream().distinct().count() == ranges.size();
        if (bounds.isEmpty() && edited) {
            draft.differs(name + " changed its range at trial " + lastChange + ". The space has the latest, "
                    + shown(last) + (span.equals(last) ? "." : "; together they span " + shown(span) + "."));
            return last;
        }
        constraints.addAll(bounds);
        draft.differs(name + " has a range that differs from trial to trial. The space spans them all, " + shown(span)
                + (bounds.isEmpty()
                        ? ". If it depends on other parameters, add a constraint."
                        : ", with the constraint " + String.join(" and ", bounds) + "."));
        boolean onOneGrid = last.step() == 0
                || ranges.stream()
                        .map(range -> (range.low() - span.low()) / last.step())
                        .allMatch(steps -> Math.abs(steps - Math.rint(steps)) < 1e-6);
        return onOneGrid ? span : new Range(span.whole(), span.low(), span.high(), span.log(), span.whole() ? 1 : 0);
    }

    /** Finds a bound that varies, and is in every trial the value of another parameter. */
    private static void addBound(
            List<String> bounds, String name, List<Trial> trials, String comparison, ToDoubleFunction<Range> bound) {
        ToDoubleFunction<Trial> boundIn = trial -> bound.applyAsDouble((Range) of(trial, name));
        if (trials.stream().mapToDouble(boundIn).distinct().count() < MAX_EDITS) {
            return;
        }
        trials.get(0).params.keySet().stream()
                .filter(other -> !other.equals(name) && !(other + name).contains("`"))
                .filter(other -> trials.stream()
                        .allMatch(trial -> trial.valueOf(other) instanceof Number value
                                && value.doubleValue() == boundIn.applyAsDouble(trial)))
                .findFirst()
                .ifPresent(other -> bounds.add(inExpression(name) + comparison + inExpression(other)));
    }

    private static String inExpression(String name) {
        return name.matches("(?!(?:and|or|not|in|true|false|null)$)[A-Za-z_]\\w*") ? name : "`" + name + "`";
    }

    private static Distribution of(Trial trial, String name) {
        return Objects.requireNonNull(trial.params.get(name)).distribution();
    }

    private ParameterLine line(String name, Distribution distribution) {
        if (distribution instanceof Choices choices) {
            List<Object> values = PythonValues.distinct(choices.values());
            if (choices.hasText()) {
                draft.differs(name + " has choices that no parameter can be, such as a dict or an infinity. They are"
                        + " JSON text here.");
            }
            if (values.size() < choices.values().size()) {
                draft.differs(name + " lists a choice more than once. Here it is listed once, and is no likelier.");
            }
            return PythonValues.choice(name, values);
        }
        Range range = (Range) distribution;
        ParameterLine line = range.whole()
                ? ParameterLine.integer(name, (long) range.low(), (long) range.high())
                : ParameterLine.real(name, range.low(), range.high());
        line = range.log() ? line.with("log", true) : line;
        return range.step() == (range.whole() ? 1 : 0) ? line : line.with("step", range.value(range.step()));
    }

    private static String shown(Range range) {
        return YamlText.value(range.value(range.low())) + " to " + YamlText.value(range.value(range.high()));
    }
}
