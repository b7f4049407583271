package org.blocktune.optimizer.bayesian;

import java.util.List;
import org.blocktune.optimizer.gp.Posterior;
import org.blocktune.optimizer.gp.Warp;
import org.blocktune.optimizer.search.Observation;
import org.blocktune.optimizer.search.Outliers;
import org.jspecify.annotations.Nullable;

/** The Gaussian process of one of several objectives, or of one constraint. */
record MetricModel(boolean isConstraint, int index, Surrogate surrogate) {
    static MetricModel of(boolean isConstraint, int index, boolean[] unordered) {
        String prefix = (isConstraint ? "constraint" : "objective") + index + "_";
        return new MetricModel(isConstraint, index, new Surrogate(unordered, prefix));
    }

    /** NaN for a trial that failed, or that was pruned before it had this metric. */
    double value(Observation result) {
        if (result.failed()) {
            return Double.NaN;
        }
        return (isConstraint ? result.outcome().constraints() : result.outcome().losses())[index];
    }

    /** Null while the values are too few, or too alike. The search has had {@code count} results. */
    @Nullable
    MetricFit fit(List<Observation> training, int count) {
        List<Observation> known = training.stream().filter(this::isKnown).toList();
        double[] raw = known.stream().mapToDouble(this::value).toArray();
        if (raw.length < Model.MIN_VALUES) {
            return null;
        }
        double[] values = isConstraint ? Outliers.clipAmounts(raw) : Outliers.clipLosses(raw);
        if (!Model.canFit(values)) {
            return null;
        }
        int recent = RefitSchedule.sinceFactorization(training, count, this::isKnown);
        Posterior posterior =
                surrogate.update(count, known.stream().map(Observation::x).toList(), recent, values);
        Warp warp = surrogate.warp(values);
        double deviationScale = isConstraint ? 1 : Acquisition.deviationScale(posterior, ResultModel.EXTRA_DEVIATION);
        // A pruned trial will never give this metric. Left in doubt, its point would be tried again and again.
        List<double[]> unknown = training.stream()
                .filter(result -> !result.failed() && !isKnown(result))
                .map(Observation::x)
                .toList();
        return new MetricFit(index, posterior, warp::invert, warp.apply(0), deviationScale).withPending(unknown);
    }

    private boolean isKnown(Observation result) {
        return !Double.isNaN(value(result));
    }
}
