package org.blocktune.optimizer.bayesian;

import java.util.SplittableRandom;
import org.blocktune.optimizer.gp.Posterior;
import org.blocktune.optimizer.search.Observations;

/**
 * A model of one loss, as it stands.
 *
 * @param extraDeviation a model of noisy values is too sure of its optimum, so its deviations are widened by up to this share
 */
record LossFit(Posterior posterior, RankedPoints ranking, double extraDeviation) implements Model.Fit {
    @Override
    public double[] choose(Observations observations, FailureModel failures, SplittableRandom random) {
        return new PointSelector(observations, this, failures, random).choose();
    }
}
