package org.blocktune.optimizer.bayesian;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.blocktune.optimizer.gp.Covariance;
import org.blocktune.optimizer.gp.Fit;
import org.blocktune.optimizer.gp.Hyperparameters;
import org.blocktune.optimizer.gp.Inputs;
import org.blocktune.optimizer.gp.Posterior;
import org.blocktune.optimizer.search.Observation;
import org.jspecify.annotations.Nullable;

/** A Gaussian process that follows a growing list of results, and refits and refactors on the {@link Schedule}. */
final class Model {
    private static final int FITS_PER_RESTART = 4;
    private static final String FITS = "fits";
    private static final String HYPERPARAMETERS = "hyperparameters";

    private final boolean[] choice;
    private Hyperparameters hyperparameters;
    private int fittedAt = -1;
    private int fits;
    private int factoredAt = -1;
    private @Nullable Covariance covariance;

    Model(boolean[] choice) {
        this.choice = choice;
        hyperparameters = Hyperparameters.initial(choice);
    }

    /**
     * The posterior of the warped values.
     *
     * @param count how many results the search has had
     * @param held the results to model, in the order that they came
     * @param recent how many of those came after {@link Schedule#lastFactoring}
     * @param values one for each result held; not all the same
     */
    Posterior update(int count, List<Observation> held, int recent, double[] values) {
        List<double[]> points = held.stream().map(Observation::x).toList();
        if (fittedAt != Schedule.lastFit(count)) {
            refit(new Fit(new Inputs(choice, points), values));
            fittedAt = Schedule.lastFit(count);
        }
        if (covariance == null || factoredAt != Schedule.lastFactoring(count)) {
            Inputs base = new Inputs(choice, points.subList(0, Math.max(1, points.size() - recent)));
            covariance = Covariance.of(hyperparameters, base);
            factoredAt = Schedule.lastFactoring(count);
        }
        while (covariance.size() < points.size()) {
            // One at a time, since a batch would round differently from a search that was asked after each.
            covariance = covariance.plus(List.of(points.get(covariance.size())));
        }
        return Posterior.of(covariance, hyperparameters.warp(values).values());
    }

    /** Goes on from the last fit. That may be stuck with what few results suggested, so some fits also start anew. */
    private void refit(Fit fit) {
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
