package org.blocktune.optimizer.gp;

import java.util.Arrays;
import java.util.List;

/**
 * A Matérn 5/2 kernel over all coordinates, plus one Cauchy kernel for each coordinate alone. With δⱼ the gap along
 * coordinate j, and r² = 5 Σ δⱼ²/ℓⱼ²:
 *
 * <pre>k = s (1 + r + r²/3) exp(−r) + Σ aⱼ / (1 + δⱼ²/λ²)</pre>
 *
 * <p>The second part learns a parameter's own effect from every trial, however far apart they are in the others. The
 * hyperparameters are the logs of ℓ₁…ℓd, a₁…ad, s and λ. Smile's Matérn kernel has one length scale, and its gradient
 * is wrong.
 */
public final class Kernel {
    /** No hyperparameter's log goes past this. */
    static final double LIMIT = 25;

    private final int d;
    private final double[] weights;
    private final double[] amplitudes;
    private final double signal;
    private final double lambdaSquared;

    Kernel(boolean[] choice, double[] logs) {

        d = choice.length;

        weights = new double[d];
        amplitudes = new double[d];
        Arrays.setAll(weights, j -> 5 * Math.exp(-2 * logs[j]));
        Arrays.setAll(amplitudes, j -> Math.exp(logs[d + j]));
        signal = Math.exp(logs[2 * d]);
        lambdaSquared = Math.exp(2 * logs[2 * d + 1]);
    }

    /** The number of hyperparameters. */
    static int size(int dimensions) {
        return 2 * dimensions + 2;
    }

    /** k(x, x). */
    double variance() {
        return signal + Arrays.stream(amplitudes).sum();
    }

    /** How much each coordinate matters: about the variance of the change over a unit squared gap, if that is small. */
    public double[] relevance() {
        double[] relevance = new double[d];
        Arrays.setAll(relevance, j -> signal * weights[j] / 3 + 2 * amplitudes[j] / lambdaSquared);
        return relevance;
    }

    /** The covariances of each of {@code points} with {@code inputs}, a column for each. */
    public double[] cross(Inputs inputs, List<double[]> points) {
        int n = inputs.size();
        double[] matrix = new double[n * points.size()];
        RowBuffer row = new RowBuffer(inputs);
        for (int c = 0; c < points.size(); c++) {
            row.write(points.get(c), n, matrix, c * n);
        }
        return matrix;
    }

    /** The upper triangle of the covariance of {@code inputs}. */
    double[] gram(Inputs inputs) {
        int n = inputs.size();
        double[] matrix = new double[n * n];
        RowBuffer row = new RowBuffer(inputs);
        for (int c = 0; c < n; c++) {
            row.write(inputs.get(c), c + 1, matrix, c * n);
        }
        return matrix;
    }

    /** The gradient of Σ wᵢⱼ k(xᵢ, xⱼ), over the upper triangle of {@code w}, by the hyperparameters. */
    double[] gradient(Inputs inputs, double[] w) {
        int n = inputs.size();
        RowBuffer row = new RowBuffer(inputs);
        double[][] sums = new double[size(d)][n];
        double[] column = new double[n];
        for (int c = 0; c < n; c++) {
            System.arraycopy(w, c * n, column, 0, c + 1);
            row.addGradient(inputs.get(c), c + 1, column, sums);
        }
        double[] gradient = new double[sums.length];
        for (int p = 0; p < sums.length; p++) {
            for (double term : sums[p]) {
                gradient[p] += term;
            }
        }
        return gradient;
    }

    /** Scratch space for one point against many. Each loop is kept small enough for the JIT to vectorize. */
    private final class RowBuffer {
        private final Inputs inputs;
        private final double[] squares;
        private final double[] radii;
        private final double[] terms;

        RowBuffer(Inputs inputs) {
            this.inputs = inputs;
            squares = new double[inputs.size()];
            radii = new double[inputs.size()];
            terms = new double[inputs.size()];
        }

        void write(double[] x, int count, double[] out, int offset) {
            Arrays.fill(radii, 0, count, 0);
            Arrays.fill(terms, 0, count, 0);
            for (int j = 0; j < d; j++) {
                inputs.squares(j, x, count, squares);
                Inputs.addScaled(radii, weights[j], squares, count);
                addCauchy(amplitudes[j] * lambdaSquared, count);
            }
            for (int i = 0; i < count; i++) {
                double r = Math.sqrt(radii[i]);
                out[offset + i] = terms[i] + signal * (1 + r + radii[i] * (1.0 / 3)) * Math.exp(-r);
            }
        }

        private void addCauchy(double scale, int count) {
            for (int i = 0; i < count; i++) {
                terms[i] += scale / (lambdaSquared + squares[i]);
            }
        }

        /** ∂k/∂ln ℓⱼ = s (1 + r) exp(−r) · 5δⱼ²/(3ℓⱼ²). With c = λ²/(λ² + δⱼ²), ∂k/∂ln λ = Σ 2aⱼ c (1 − c). */
        void addGradient(double[] x, int count, double[] w, double[][] sums) {
            Arrays.fill(radii, 0, count, 0);
            for (int j = 0; j < d; j++) {
                inputs.squares(j, x, count, squares);
                Inputs.addScaled(radii, weights[j], squares, count);
            }
            for (int i = 0; i < count; i++) {
                double r = Math.sqrt(radii[i]);
                double decay = w[i] * signal * Math.exp(-r);
                sums[2 * d][i] += decay * (1 + r + radii[i] * (1.0 / 3));
                terms[i] = decay * (1 + r) * (1.0 / 3);
            }
            for (int j = 0; j < d; j++) {
                inputs.squares(j, x, count, squares);
                addProducts(sums[j], weights[j], terms, squares, count);
                toCauchy(count);
                addProducts(sums[d + j], amplitudes[j], w, squares, count);
                addLambdaGradient(sums[2 * d + 1], 2 * amplitudes[j], w, count);
            }
        }

        private void toCauchy(int count) {
            for (int i = 0; i < count; i++) {
                squares[i] = lambdaSquared / (lambdaSquared + squares[i]);
            }
        }

        private void addLambdaGradient(double[] sums, double scale, double[] w, int count) {
            for (int i = 0; i < count; i++) {
                sums[i] += scale * w[i] * squares[i] * (1 - squares[i]);
            }
        }
    }

    private static void addProducts(double[] sums, double scale, double[] a, double[] b, int count) {
        for (int i = 0; i < count; i++) {
            sums[i] += scale * a[i] * b[i];
        }
    }
}
