package org.blocktune.optimizer.search;

import java.util.Optional;
import java.util.SplittableRandom;
import org.blocktune.optimizer.space.Point;

/**
 * The points of a search that has too few results to learn from. They are Sobol points and, where the space has
 * defaults, the defaults first and then a share of points near them.
 */
public final class InitialDesign implements Strategy {
    /** The rest stay uniform: they find the optimum if the defaults are poor, and show whether they are. */
    private static final double PRIOR_SHARE = 0.5;

    private final Observations observations;
    private final SobolSearch uniform;
    private final SobolSearch nearDefaults;
    private final boolean startsAtCentre;

    /** With {@code startsAtCentre}, the first point is the centre of a space that has no defaults. */
    public InitialDesign(Observations observations, SobolSearch uniform, boolean startsAtCentre) {
        this.observations = observations;
        this.uniform = uniform;
        this.startsAtCentre = startsAtCentre;
        Prior prior = observations.prior();
        nearDefaults = prior.isUniform() ? uniform : new SobolSearch(observations, prior::select);
    }

    @Override
    public Optional<Point> next(SplittableRandom random) {
        Prior prior = observations.prior();
        if (observations.taken() == 0 && (startsAtCentre || !prior.isUniform())) {
            return Optional.of(prior.mode()).filter(observations::canSuggest).or(() -> uniform.next(random));
        }
        boolean near = !prior.isUniform() && random.nextDouble() < PRIOR_SHARE * observations.trustInDefaults();
        return (near ? nearDefaults : uniform).next(random);
    }
}
