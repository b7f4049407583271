package org.blocktune.optimizer.gp;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/**
 * Points of the unit cube, stored as one array for each coordinate so that the JIT vectorizes loops over them.
 *
 * <p>Two different choices are at distance 1. An inactive (NaN) number sits at the centre, and an inactive choice is
 * one more choice: the parameter that turned it off already sets such points apart. A coordinate
 * that a point lacks, at its end, is 0.
 */
public final class Inputs {
    private final boolean[] choice;
    private final List<double[]> points;
    private final double[][] columns;

    /** {@code choice} tells which coordinates have no order. */
    public Inputs(boolean[] choice, List<double[]> points) {
        this.choice = choice;
        this.points = points;
        columns = new double[choice.length][points.size()];
        for (int i = 0; i < points.size(); i++) {
            double[] point = points.get(i);
            for (int j = 0; j < choice.length; j++) {
                columns[j][i] = position(j, point);
            }
        }
    }

    /** Scales choices up, so that the gap between any two is at least 1. {@link #squares} then caps it at 1. */
    private double position(int j, double[] x) {
        double unit = j < x.length ? x[j] : 0;
        if (Double.isNaN(unit)) {
            return choice[j] ? -1 : 0.5;
        }
        return choice[j] ? unit * 1e9 : unit;
    }

    public int size() {
        return points.size();
    }

    public double[] get(int i) {
        return points.get(i);
    }

    boolean[] choice() {
        return choice;
    }

    Inputs plus(List<double[]> more) {
        List<double[]> all = new ArrayList<>(points);
        all.addAll(more);
        return new Inputs(choice, all);
    }

    /** Writes the squared gaps, along coordinate j, from {@code x} to each of the first {@code count} points. */
    void squares(int j, double[] x, int count, double[] out) {
        double[] column = columns[j];
        double at = position(j, x);
        if (choice[j]) {
            for (int i = 0; i < count; i++) {
                out[i] = Math.min(1, Math.abs(column[i] - at));
            }
        } else {
            for (int i = 0; i < count; i++) {
                out[i] = (column[i] - at) * (column[i] - at);
            }
        }
    }

    /** The squared distance from {@code x} to the nearest of the first {@code count} points; infinite with none. */
    public double nearest(double[] x, int count) {
        return nearest(x, count, j -> 1);
    }

    /** The same, with each coordinate's square multiplied by a weight. */
    public double nearest(double[] x, int count, IntToDoubleFunction weight) {
        double[] sums = new double[count];
        double[] squares = new double[count];
        for (int j = 0; j < choice.length; j++) {
            squares(j, x, count, squares);
            addScaled(sums, weight.applyAsDouble(j), squares, count);
        }
        double least = Double.POSITIVE_INFINITY;
        for (double sum : sums) {
            if (sum < least) {
                least = sum;
            }
        }
        return least;
    }

    static void addScaled(double[] sums, double scale, double[] terms, int count) {
        for (int i = 0; i < count; i++) {
            sums[i] += scale * terms[i];
        }
    }
}
