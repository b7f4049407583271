package org.blocktune.report.advice;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.optimizer.importance.Importance;
import org.blocktune.optimizer.space.ChoiceParameter;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.report.format.Formats;

/** Advice on the space: a range that is too narrow, and a parameter that could be dropped. */
final class RangeAdvice {
    /** How near a bound is near, as a share of the range on its own scale. */
    private static final double NEAR = 0.15;

    private static final double TOUCHING = 0.05;
    private static final double MATTERS = 0.05;
    private static final double NEGLIGIBLE = 0.01;
    /** To say that something has no effect, the model must explain most of what has. */
    private static final double GOOD_FIT = 0.6;

    private RangeAdvice() {}

    /** The parameter must matter too: a Bayesian search drives one that does not to its bounds, to explore. */
    static List<Advice> crowdedBounds(SweepAnalysis analysis) {
        List<TrialRecord> topTrials = analysis.topTrials();
        Importance importance = analysis.importanceFitting(SweepAnalysis.USABLE_FIT);
        List<Advice> advice = new ArrayList<>();
        if (topTrials.isEmpty() || importance == null) {
            return advice;
        }
        for (Parameter parameter : analysis.parameters()) {
            if (isNumeric(parameter)
                    && parameter.size() > 2
                    && importance.shares().getOrDefault(parameter.name(), 0.0) >= MATTERS) {
                crowded(parameter, topTrials, 0)
                        .or(() -> crowded(parameter, topTrials, 1))
                        .ifPresent(advice::add);
            }
        }
        return advice;
    }

    private static boolean isNumeric(Parameter parameter) {
        return !(parameter instanceof ChoiceParameter choice)
                || (choice.ordered() && choice.values().stream().allMatch(Number.class::isInstance));
    }

    private static Optional<Advice> crowded(Parameter parameter, List<TrialRecord> topTrials, int end) {
        double[] distances = Arrays.stream(units(parameter, topTrials))
                .map(u -> Math.abs(u - end))
                .toArray();
        long near = Arrays.stream(distances).filter(d -> d <= NEAR).count();
        // If none of the very best is at the bound, the search has found an optimum just inside it.
        if (near < 0.8 * topTrials.size() || Arrays.stream(distances).limit(3).noneMatch(d -> d <= TOUCHING)) {
            return Optional.empty();
        }
        return Optional.of(new Advice(
                Advice.Topic.BOUND,
                "%s best trials have %s at or near its %s bound, %s. If it can go %s, widen the range and run again."
                        .formatted(
                                near == topTrials.size() ? "The " + near : near + " of the " + topTrials.size(),
                                parameter.name(),
                                end == 0 ? "lower" : "upper",
                                Formats.brief(parameter.fromUnit(end)),
                                end == 0 ? "lower" : "higher")));
    }

    /** The model sees no failed trial, so it must be told of the parameters that decide whether one fails. */
    static Optional<Advice> unimportant(SweepAnalysis analysis, List<String> failing) {
        Importance importance = analysis.importanceFitting(GOOD_FIT);
        if (importance == null
                || importance.results() < Math.max(50, 8 * analysis.parameters().size())
                || analysis.ranked().size() < 20
                || analysis.topTrials().isEmpty()) {
            return Optional.empty();
        }
        List<TrialRecord> good =
                analysis.ranked().subList(0, Math.max(10, analysis.ranked().size() / 4));
        List<String> names = analysis.parameters().stream()
                .filter(parameter -> importance.shares().getOrDefault(parameter.name(), 1.0) < NEGLIGIBLE)
                .filter(parameter -> variesAmong(parameter, good))
                .map(Parameter::name)
                .filter(name -> !failing.contains(name))
                .toList();
        if (names.isEmpty()) {
            return Optional.empty();
        }
        boolean one = names.size() == 1;
        return Optional.of(new Advice(
                Advice.Topic.UNIMPORTANT,
                "%s %s almost no difference so far: good trials come from all over %s. Holding %s constant would shrink the search."
                        .formatted(
                                list(names),
                                one ? "makes" : "make",
                                one ? "its range" : "their ranges",
                                one ? "it" : "them")));
    }

    /**
     * A parameter also gets a small share when the search settled on its best value early, or when it is seldom active.
     * One that truly has no effect is spread widely among the good trials.
     */
    private static boolean variesAmong(Parameter parameter, List<TrialRecord> good) {
        double[] units = Arrays.stream(units(parameter, good)).sorted().toArray();
        if (parameter.size() < 2 || units.length < 0.75 * good.size()) {
            return false;
        }
        if (parameter instanceof ChoiceParameter choice) {
            return choice.values().stream()
                    .mapToDouble(choice::toUnit)
                    .allMatch(unit ->
                            Arrays.stream(units).filter(u -> u == unit).count() * choice.size() * 3 >= units.length);
        }
        int fifth = units.length / 5;
        return units[fifth] < 0.4 && units[units.length - 1 - fifth] > 0.6;
    }

    /** Where the trials lie on the parameter's scale, in order, except those whose value is not on it. */
    private static double[] units(Parameter parameter, List<TrialRecord> trials) {
        return trials.stream()
                .map(trial -> trial.params().get(parameter.name()))
                .filter(Objects::nonNull)
                .mapToDouble(parameter::toUnit)
                .filter(Double::isFinite)
                .toArray();
    }

    private static String list(List<String> names) {
        int named = names.size() > 10 ? 9 : names.size() - 1;
        String last = names.size() > 10 ? (names.size() - named) + " more" : names.get(named);
        return named == 0 ? last : String.join(", ", names.subList(0, named)) + " and " + last;
    }
}
