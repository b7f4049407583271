package org.blocktune.optimizer.gp;

import smile.math.special.Erf;

/** Logs of the standard normal's tails, which stay finite and ordered where the tails themselves round to 0. */
public final class Normal {
    private static final double LOG_SQRT_TWO_PI = 0.5 * Math.log(2 * Math.PI);

    /** Below this the series are good to a part in a million, and the direct forms start to lose digits. */
    private static final double TAIL = -20;

    private Normal() {}

    /** ln Φ(z). */
    public static double logCdf(double z) {
        if (z < TAIL) {
            return logDensity(z) + Math.log((1 - (1 - 3 / (z * z)) / (z * z)) / -z);
        }
        return Math.log(cdf(z));
    }

    /** ln(φ(z) + zΦ(z)): the log of the expected improvement, in deviations (Ament et al. 2023). */
    public static double logExpectedImprovement(double z) {
        if (z < TAIL) {
            return logDensity(z) + Math.log((1 - (3 - 15 / (z * z)) / (z * z)) / (z * z));
        }
        return Math.log(Math.exp(logDensity(z)) + z * cdf(z));
    }

    /** φ(z) + zΦ(z), or 0 where that is below 1e-199. */
    public static double expectedImprovement(double z) {
        if (z < -30 || z > 8) {
            return Math.max(0, z);
        }
        return Math.exp(logDensity(z)) + z * cdf(z);
    }

    private static double cdf(double z) {
        return Erf.erfc(-z / Math.sqrt(2)) / 2;
    }

    static double logDensity(double z) {
        return -z * z / 2 - LOG_SQRT_TWO_PI;
    }
}
