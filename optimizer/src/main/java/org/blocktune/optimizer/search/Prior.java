package org.blocktune.optimizer.search;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/**
 * A space's defaults as a belief about where the optimum is (Hvarfner et al. 2022, "πBO"). An ordered parameter has a
 * normal distribution around its default, cut off at the range's ends. An unordered one favours its default over its
 * other values. A parameter with no default is uniform.
 */
public final class Prior {
    /** As a share of the range, on the parameter's own scale. */
    private static final double DEVIATION = 0.25;

    /** The log of how much likelier an unordered choice's default is than each of its other values. */
    private static final double LOG_ODDS = 1.5;

    /** The share of draws in which an unordered choice is its default outright. The others are uniform. */
    private static final double DEFAULT_SHARE = 0.5;

    private static final NormalDistribution NORMAL = new NormalDistribution(null, 0, DEVIATION);

    private final UnitCube cube;

    /** The defaults' coordinates; NaN where there is none. */
    private final double[] centre;

    /** What an inactive parameter adds to {@link #logDensity}, so that turning it off is neither a gain nor a loss. */
    private final double[] logMeanDensities;

    Prior(UnitCube cube) {
        this.cube = cube;
        centre = cube.encode(new Point(cube.space().defaults()));
        logMeanDensities = new double[centre.length];
        Arrays.setAll(logMeanDensities, j -> hasDefault(j) ? Math.log(meanDensity(j)) : 0);
    }

    public boolean isUniform() {
        return cube.space().defaults().isEmpty();
    }

    private boolean hasDefault(int j) {
        return !Double.isNaN(centre[j]);
    }

    /** The defaults, with the middle of its range for each parameter that has none. */
    Point mode() {
        Space space = cube.space();
        return space.point(parameter -> space.defaults().getOrDefault(parameter.name(), parameter.quantile(0.5)));
    }

    /** Whether a point has a parameter with a default, and each such parameter is at its default. */
    boolean isAtDefaults(double[] x) {
        boolean any = false;
        for (int j = 0; j < x.length; j++) {
            if (hasDefault(j) && !Double.isNaN(x[j])) {
                if (x[j] != centre[j]) {
                    return false;
                }
                any = true;
            }
        }
        return any;
    }

    /** The log of the density, in which each parameter counts 0 at its default and less elsewhere. */
    public double logDensity(double[] x) {
        double sum = 0;
        for (int j = 0; j < x.length; j++) {
            if (hasDefault(j)) {
                sum += Double.isNaN(x[j]) ? logMeanDensities[j] : logDensity(j, x[j]);
            }
        }
        return sum;
    }

    private double logDensity(int j, double unit) {
        if (cube.isUnordered(j)) {
            return unit == centre[j] ? 0 : -LOG_ODDS;
        }
        double z = (cellMiddle(j, unit) - cellMiddle(j, centre[j])) / DEVIATION;
        return -z * z / 2;
    }

    private double meanDensity(int j) {
        if (cube.isUnordered(j)) {
            return (1 + (cube.size(j) - 1) * Math.exp(-LOG_ODDS)) / cube.size(j);
        }
        double middle = cellMiddle(j, centre[j]);
        return NORMAL.probability(-middle, 1 - middle) / NORMAL.density(0);
    }

    /**
     * Gives each of a few values an equal part of [0, 1]. Without it the two values of a parameter would be four
     * deviations apart, and the other one never tried.
     */
    private double cellMiddle(int j, double unit) {
        return 0.5 + (unit - 0.5) * (1 - 1.0 / cube.size(j));
    }

    /** The point that a uniform number for each coordinate selects. Numbers that are evenly spread give such points. */
    Point select(IntToDoubleFunction uniform) {
        return cube.space().point(parameter -> {
            int j = cube.index(parameter.name());
            return quantile(parameter, j, uniform.applyAsDouble(j));
        });
    }

    private Object quantile(Parameter parameter, int j, double probability) {
        if (!hasDefault(j)) {
            return parameter.quantile(probability);
        }
        if (cube.isUnordered(j)) {
            return probability < DEFAULT_SHARE
                    ? parameter.fromUnit(centre[j])
                    : parameter.quantile((probability - DEFAULT_SHARE) / (1 - DEFAULT_SHARE));
        }
        double middle = cellMiddle(j, centre[j]);
        double cumulative =
                NORMAL.cumulativeProbability(-middle) + probability * NORMAL.probability(-middle, 1 - middle);
        return parameter.quantile(middle + NORMAL.inverseCumulativeProbability(cumulative));
    }
}
