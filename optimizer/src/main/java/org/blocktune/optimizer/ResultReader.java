package org.blocktune.optimizer;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.blocktune.optimizer.search.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * Checks an {@link Evaluation} against a search's objectives, and turns its values into losses.
 *
 * @param objectives null for a search that learns nothing from results, and so takes any
 */
record ResultReader(@Nullable Objectives objectives) {
    /** Whether a result is one number. */
    static boolean isScalar(Objectives objectives) {
        return objectives.goals().size() == 1 && objectives.constraints() == 0;
    }

    Goal firstGoal() {
        return objectives == null ? Goal.MINIMIZE : objectives.goals().get(0);
    }

    /** One value that is not finite is a failure, whatever the objectives are. Otherwise the lengths must be right. */
    boolean isFailure(Evaluation result) {
        double[] values = result.values();
        if (values.length == 1 && result.constraints().length == 0 && !Double.isFinite(values[0])) {
            return true;
        }
        if (objectives != null
                && (values.length != objectives.goals().size()
                        || result.constraints().length != objectives.constraints())) {
            throw wrongLength(result, objectives);
        }
        return values.length == 0
                || !Arrays.stream(values).allMatch(Double::isFinite)
                || Arrays.stream(result.constraints()).anyMatch(Double::isNaN);
    }

    /** What is left off the end, and a value that is not finite, become NaN. */
    Outcome outcome(Evaluation result) {
        if (objectives == null) {
            return Outcome.NONE;
        }
        List<Goal> goals = objectives.goals();
        double[] values = result.values();
        double[] amounts = result.constraints();
        if (values.length > goals.size() || amounts.length > objectives.constraints()) {
            throw wrongLength(result, objectives);
        }
        if (isScalar(objectives)) {
            return Outcome.NONE;
        }
        Outcome outcome = new Outcome(new double[goals.size()], new double[objectives.constraints()]);
        Arrays.setAll(
                outcome.losses(),
                j -> j < values.length && Double.isFinite(values[j])
                        ? goals.get(j).loss(values[j])
                        : Double.NaN);
        Arrays.setAll(outcome.constraints(), c -> c < amounts.length ? amounts[c] : Double.NaN);
        return outcome;
    }

    private static IllegalArgumentException wrongLength(Evaluation result, Objectives objectives) {
        return new IllegalArgumentException("the result has " + result.values().length + " value(s) and "
                + result.constraints().length + " constraint(s), but the search has "
                + objectives.goals().size() + " objective(s) and " + objectives.constraints()
                + " constraint(s). Give one number for each, or a single NaN for a failed trial.");
    }

    /** Identifies the objectives in a saved state. Empty where a result is one number. */
    List<Double> fingerprint() {
        if (objectives == null || isScalar(objectives)) {
            return List.of();
        }
        List<Double> numbers = new ArrayList<>(List.of((double) objectives.constraints()));
        objectives.goals().forEach(goal -> numbers.add(goal.loss(1)));
        return numbers;
    }
}
