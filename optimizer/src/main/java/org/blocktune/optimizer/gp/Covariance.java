package org.blocktune.optimizer.gp;

import java.util.List;

/** The Cholesky factor of some points' covariance, noise included. Immutable. */
public final class Covariance {
    /** This share of the kernel's variance is added to the diagonal, far above rounding, so a factor always exists. */
    static final double JITTER = 1e-10;

    private final Kernel kernel;
    private final double noise;
    private final Inputs inputs;
    private final double[] factor;

    private Covariance(Kernel kernel, double noise, Inputs inputs, double[] factor) {
        this.kernel = kernel;
        this.noise = noise;
        this.inputs = inputs;
        this.factor = factor;
    }

    /** Factors the covariance of at least one point, in time cubic in their number. */
    public static Covariance of(Hyperparameters hyperparameters, Inputs inputs) {
        Kernel kernel = hyperparameters.kernel();
        double noise = hyperparameters.noise();
        double[] factor = gram(kernel, inputs, noise);
        LinearAlgebra.factor(factor, inputs.size());
        return new Covariance(kernel, noise, inputs, factor);
    }

    private static double[] gram(Kernel kernel, Inputs inputs, double noise) {
        double[] gram = kernel.gram(inputs);
        int n = inputs.size();
        for (int i = 0; i < n; i++) {
            gram[i * n + i] = gram[i * n + i] * (1 + JITTER) + noise;
        }
        return gram;
    }

    /**
     * Adds points, in quadratic time for each. The factor grows by [V; W], where UᵀV is the new points' covariance with
     * the old, and WᵀW = K − VᵀV.
     */
    public Covariance plus(List<double[]> points) {
        int n = size();
        int m = points.size();
        double[] v = whitenedCross(points);
        double[] w = gram(kernel, new Inputs(inputs.choice(), points), noise);
        for (int c = 0; c < m; c++) {
            for (int r = 0; r <= c; r++) {
                w[c * m + r] -= LinearAlgebra.dot(v, c * n, v, r * n, n);
            }
        }
        LinearAlgebra.factor(w, m);
        double[] grown = new double[(n + m) * (n + m)];
        for (int c = 0; c < n; c++) {
            System.arraycopy(factor, c * n, grown, c * (n + m), c + 1);
        }
        for (int c = 0; c < m; c++) {
            System.arraycopy(v, c * n, grown, (n + c) * (n + m), n);
            System.arraycopy(w, c * m, grown, (n + c) * (n + m) + n, c + 1);
        }
        return new Covariance(kernel, noise, inputs.plus(points), grown);
    }

    public int size() {
        return inputs.size();
    }

    public Inputs inputs() {
        return inputs;
    }

    public Kernel kernel() {
        return kernel;
    }

    public double noise() {
        return noise;
    }

    /** U⁻ᵀk for each point's covariance k with the inputs, in one call. */
    double[] whitenedCross(List<double[]> points) {
        double[] columns = kernel.cross(inputs, points);
        LinearAlgebra.whiten(factor, size(), columns, points.size());
        return columns;
    }

    /** The product of {@code v} with the top of U's column c: input c's whitened covariance with the first inputs. */
    double dotColumn(int c, double[] v) {
        return LinearAlgebra.dot(factor, c * size(), v, 0, v.length);
    }

    /** U⁻ᵀb. */
    double[] whiten(double[] b) {
        double[] v = b.clone();
        LinearAlgebra.whiten(factor, size(), v, 1);
        return v;
    }

    /** U⁻¹v, which after {@link #whiten} gives K⁻¹b. */
    double[] finishSolve(double[] v) {
        int n = size();
        double[] x = v.clone();
        for (int c = n - 1; c >= 0; c--) {
            double known = x[c] / factor[c * n + c];
            x[c] = known;
            for (int r = 0; r < c; r++) {
                x[r] -= factor[c * n + r] * known;
            }
        }
        return x;
    }

    /** The upper triangle of K⁻¹. */
    double[] inverse() {
        double[] inverse = factor.clone();
        LinearAlgebra.invert(inverse, size());
        return inverse;
    }

    double halfLogDeterminant() {
        double sum = 0;
        for (int i = 0; i < size(); i++) {
            sum += Math.log(factor[i * size() + i]);
        }
        return sum;
    }
}
