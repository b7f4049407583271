package org.blocktune.optimizer.bayesian;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.blocktune.optimizer.gp.Covariance;
import org.blocktune.optimizer.gp.HyperparameterFit;
import org.blocktune.optimizer.gp.Hyperparameters;
import org.blocktune.optimizer.gp.Inputs;
import org.blocktune.optimizer.gp.Posterior;
import org.blocktune.optimizer.gp.Warp;
import org.jspecify.annotations.Nullable;

/** The Gaussian process of the losses. It is refitted and factorized as the {@link RefitSchedule} says. */
final class Surrogate {
    private static final int FITS_PER_RESTART = 4;

    private final boolean[] choice;
    private final String fitsKey;
    private final String hyperparametersKey;
    private Hyperparameters hyperparameters;
    private int fittedAt = -1;
    private int fits;
    private int factoredAt = -1;
    private @Nullable Covariance covariance;

    /** The names in its {@link #state} begin with {@code prefix}. */
    Surrogate(boolean[] choice, String prefix) {
        fitsKey = prefix + "fits";
        hyperparametersKey = prefix + "hyperparameters";
        this.choice = choice;
        hyperparameters = Hyperparameters.initial(choice);
    }

    /**
     * The posterior of the warped values.
     *
     * @param count how many results the search has had
     * @param points those of the last call, and any that have come since
     * @param recent how many of those came after {@link RefitSchedule#lastFactorization}
     * @param values one for each of {@code points}, not all the same
     */
    Posterior update(int count, List<double[]> points, int recent, double[] values) {
        if (fittedAt != RefitSchedule.lastFit(count)) {
            refit(new HyperparameterFit(new Inputs(choice, points), values));
            fittedAt = RefitSchedule.lastFit(count);
        }
        if (covariance == null || factoredAt != RefitSchedule.lastFactorization(count)) {
            Inputs base = new Inputs(choice, points.subList(0, Math.max(1, points.size() - recent)));
            covariance = Covariance.of(hyperparameters, base);
            factoredAt = RefitSchedule.lastFactorization(count);
        }
        while (covariance.size() < points.size()) {
            // Points are added one at a time, so that rounding is the same however the asks were spaced.
            covariance = covariance.plus(List.of(points.get(covariance.size())));
        }
        return Posterior.of(covariance, warp(values).values());
    }

    /** The warp of the last update, if these are its values. */
    Warp warp(double[] values) {
        return hyperparameters.warp(values);
    }

    /** Like {@link #update}, for points that need not begin with those of the last call. */
    Posterior rebuild(int count, List<double[]> points, double[] values) {
        covariance = null;
        return update(count, points, 0, values);
    }

    /** Starts from the last fit. That may be a poor local optimum, so some fits also start from the prior. */
    private void refit(HyperparameterFit fit) {
        hyperparameters = fit.from(hyperparameters);
        if (++fits % FITS_PER_RESTART == 0) {
            Hyperparameters fresh = fit.from(Hyperparameters.initial(choice));
            if (fit.cost(fresh) < fit.cost(hyperparameters)) {
                hyperparameters = fresh;
            }
        }
        covariance = null;
    }

    /** Empty before the first fit. */
    Map<String, List<Double>> state() {
        if (fits == 0) {
            return Map.of();
        }
        return Map.of(
                fitsKey, List.of((double) fits, (double) fittedAt),
                hyperparametersKey,
                        Arrays.stream(hyperparameters.logs()).boxed().toList());
    }

    void restore(Map<String, List<Double>> state) {
        List<Double> counts = state.getOrDefault(fitsKey, List.of());
        double[] logs = state.getOrDefault(hyperparametersKey, List.of()).stream()
                .mapToDouble(Double::doubleValue)
                .toArray();
        Hyperparameters saved = new Hyperparameters(choice, logs);
        if (counts.size() == 2 && saved.isValid()) {
            fits = counts.get(0).intValue();
            fittedAt = counts.get(1).intValue();
            hyperparameters = saved;
            covariance = null;
        }
    }
}
