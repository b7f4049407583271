package org.blocktune.optimizer.bayesian;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.blocktune.optimizer.search.Observation;
import org.blocktune.optimizer.search.Observation.Kind;
import org.blocktune.optimizer.search.Observations;
import org.blocktune.optimizer.search.ParetoRanking;
import org.jspecify.annotations.Nullable;

/**
 * The model of a search with several objectives, or with constraints on results: a Gaussian process for each. Once a trial has
 * been pruned, that of the first objective is a {@link CurveModel}.
 */
final class FrontModel implements Model {
    /** Among the best results, up to one in this many is infeasible. */
    private static final int INFEASIBLE_EVERY = 3;

    private final Observations observations;
    private final TrainingSet trainingSet;
    private final List<MetricModel> objectives;
    private final List<MetricModel> constraints;
    private final CurveModel curves;

    FrontModel(Observations observations, int objectiveCount, int constraintCount) {
        this.observations = observations;
        boolean[] unordered = observations.cube().unordered();
        trainingSet = new TrainingSet(unordered, ResultModel.CAPACITY, FrontModel::mostUsefulFirst);
        objectives = IntStream.range(0, objectiveCount)
                .mapToObj(j -> MetricModel.of(false, j, unordered))
                .toList();
        constraints = IntStream.range(0, constraintCount)
                .mapToObj(c -> MetricModel.of(true, c, unordered))
                .toList();
        curves = new CurveModel(observations);
    }

    @Override
    public List<Observation> training() {
        return trainingSet.select(observations.results());
    }

    @Override
    public List<Observation> bestFirst(List<Observation> succeeded) {
        return mostUsefulFirst(succeeded);
    }

    /**
     * Mixes into the feasible results those infeasible ones that would otherwise be on the front. Without them, the models
     * would forget the boundary just where the search presses against it.
     */
    private static List<Observation> mostUsefulFirst(List<Observation> succeeded) {
        List<Observation> ranked = ParetoRanking.of(succeeded);
        List<Observation> feasible = ranked.stream()
                .filter(result ->
                        result.kind() == Kind.COMPLETE && result.outcome().broken() == 0)
                .toList();
        List<Observation> order = new ArrayList<>(feasible);
        int place = INFEASIBLE_EVERY - 1;
        for (Observation result : ranked.subList(feasible.size(), ranked.size())) {
            if (result.kind() == Kind.COMPLETE
                    && feasible.stream().noneMatch(other -> other.outcome().dominates(result.outcome()))) {
                order.add(Math.min(place, order.size()), result);
                place += INFEASIBLE_EVERY;
            } else {
                order.add(result);
            }
        }
        return order;
    }

    /** A metric that is the same everywhere so far gets no model, and plays no part in the choice. */
    @Override
    public @Nullable Fit fit(List<Observation> training) {
        int count = observations.results().size();
        List<MetricFit> constraintFits = new ArrayList<>();
        for (MetricModel constraint : constraints) {
            MetricFit fit = constraint.fit(training, count);
            if (fit != null) {
                constraintFits.add(fit);
            } else if (isNeverMet(constraint, training)) {
                // Nothing says where it might be met, so evenly spread points are the best search.
                return null;
            }
        }
        List<MetricFit> objectiveFits = new ArrayList<>();
        for (MetricModel objective : objectives) {
            MetricFit fit = objective.index() == 0 && observations.anyPruned()
                    ? fitCurves(training)
                    : objective.fit(training, count);
            if (fit != null) {
                objectiveFits.add(fit);
            }
        }
        return FrontFit.of(observations, training, objectiveFits, constraintFits);
    }

    private static boolean isNeverMet(MetricModel constraint, List<Observation> training) {
        return training.stream().anyMatch(result -> constraint.value(result) > 0)
                && training.stream().noneMatch(result -> constraint.value(result) <= 0);
    }

    /** That model sees only ranks, so the volume is measured in their normal scores. */
    private @Nullable MetricFit fitCurves(List<Observation> training) {
        LossFit fit = curves.fit(training);
        if (fit == null) {
            return null;
        }
        double deviationScale = Acquisition.deviationScale(fit.posterior(), fit.extraDeviation());
        return new MetricFit(0, fit.posterior(), DoubleUnaryOperator.identity(), 0, deviationScale);
    }

    private Stream<Surrogate> surrogates() {
        return Stream.concat(objectives.stream(), constraints.stream()).map(MetricModel::surrogate);
    }

    @Override
    public Map<String, List<Double>> state() {
        Map<String, List<Double>> state = new HashMap<>(curves.state());
        surrogates().forEach(surrogate -> state.putAll(surrogate.state()));
        return state;
    }

    @Override
    public void restore(Map<String, List<Double>> state) {
        curves.restore(state);
        surrogates().forEach(surrogate -> surrogate.restore(state));
    }
}
