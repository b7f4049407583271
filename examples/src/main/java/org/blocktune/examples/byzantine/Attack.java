package org.blocktune.examples.byzantine;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.random.RandomGenerator;

/**
 * The gradients that faulty workers (liars) send. Liars see the honest gradients and may collude, as the worst
 * adversary would.
 */
enum Attack {
    /** Gaussian noise, whose deviation is the strength. */
    NOISE(10),
    /** The liar's true gradient, times minus the strength. */
    SIGN_FLIP(10),
    NAN(0),
    /**
     * "A little is enough" (Baruch et al. 2019): the honest mean, less the strength times the honest deviation. It is
     * near enough to pass for honest, and always errs to the same side.
     */
    LITTLE(1.5);

    private final double defaultStrength;

    Attack(double defaultStrength) {
        this.defaultStrength = defaultStrength;
    }

    double defaultStrength() {
        return defaultStrength;
    }

    /** Overwrites a liar's true gradient. */
    void forge(double[] gradient, List<double[]> honest, double strength, RandomGenerator random) {
        switch (this) {
            case NOISE -> Arrays.setAll(gradient, i -> strength * random.nextGaussian());
            case SIGN_FLIP -> Arrays.setAll(gradient, i -> -strength * gradient[i]);
            case NAN -> Arrays.fill(gradient, Double.NaN);
            case LITTLE -> {
                double[] mean = AggregationRule.mean(honest);
                Arrays.setAll(gradient, i -> mean[i] - strength * deviation(honest, i, mean[i]));
            }
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    private static double deviation(List<double[]> gradients, int coordinate, double mean) {
        double squares = 0;
        for (double[] gradient : gradients) {
            squares += (gradient[coordinate] - mean) * (gradient[coordinate] - mean);
        }
        return Math.sqrt(squares / gradients.size());
    }
}
