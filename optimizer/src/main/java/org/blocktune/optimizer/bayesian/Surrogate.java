package org.blocktune.optimizer.bayesian;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.blocktune.optimizer.gp.Covariance;
import org.blocktune.optimizer.gp.HyperparameterFit;
import org.blocktune.optimizer.gp.Hyperparameters;
import org.blocktune.optimizer.gp.Inputs;
import org.blocktune.optimizer.gp.Posterior;
import org.blocktune.optimizer.search.Observation;
import org.jspecify.annotations.Nullable;

/** The Gaussian process of the losses. It is refitted and factorized as the {@link RefitSchedule} says. */
final class Surrogate {
    private static final int FITS_PER_RESTART = 4;
    private static final String FITS = "fits";
    private static final String HYPERPARAMETERS = "hyperparameters";

    private final boolean[] choice;
    private Hyperparameters hyperparameters;
    private int fittedAt = -1;
    private int fits;
    private int factoredAt = -1;
    private @Nullable Covariance covariance;

    Surrogate(boolean[] choice) {
        this.choice = choice;
        hyperparameters = Hyperparameters.initial(choice);
    }

    /**
     * The posterior of the warped values.
     *
     * @param count how many results the search has had
     * @param training the results to model, in the order that they came
     * @param recent how many of those came after {@link RefitSchedule#lastFactorization}
     * @param values one for each of {@code training}, not all the same
     */
    Posterior update(int count, List<Observation> training, int recent, double[] values) {
        List<double[]> points = training.stream().map(Observation::x).toList();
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
        return Posterior.of(covariance, hyperparameters.warp(values).values());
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
                FITS, List.of((double) fits, (double) fittedAt),
                HYPERPARAMETERS, Arrays.stream(hyperparameters.logs()).boxed().toList());
    }

    void restore(Map<String, List<Double>> state) {
        List<Double> counts = state.getOrDefault(FITS, List.of());
        double[] logs = state.getOrDefault(HYPERPARAMETERS, List.of()).stream()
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
