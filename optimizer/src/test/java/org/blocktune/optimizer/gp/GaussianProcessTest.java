package org.blocktune.optimizer.gp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.apache.commons.math3.linear.DecompositionSolver;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.blocktune.optimizer.gp.Posterior.Prediction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GaussianProcessTest {
    private static final boolean[] CHOICE = {false, false, true, false};

    private final Random random = new Random(1);
    private final List<double[]> points = points(30);
    private final List<double[]> others = points(7);
    private final Inputs inputs = new Inputs(CHOICE, points);
    private final double[] values = points.stream()
            .mapToDouble(x -> Math.exp(Math.sin(5 * x[0]) + x[1] * x[2]))
            .toArray();
    private final Hyperparameters hyperparameters = new Hyperparameters(
            CHOICE,
            Arrays.stream(Hyperparameters.initial(CHOICE).logs())
                    .map(log -> log + random.nextGaussian() / 2)
                    .toArray());

    /** The third coordinate is a choice, and the last is at times inactive. */
    private List<double[]> points(int count) {
        return Stream.generate(() -> new double[] {
                    random.nextDouble(),
                    random.nextDouble(),
                    random.nextInt(3) / 2.0,
                    random.nextBoolean() ? Double.NaN : random.nextDouble()
                })
                .limit(count)
                .toList();
    }

    private double covariance(double[] x, double[] y) {
        return hyperparameters.kernel().cross(new Inputs(CHOICE, List.of(x)), List.of(y))[0];
    }

    private RealVector covariances(double[] x) {
        return MatrixUtils.createRealVector(
                points.stream().mapToDouble(y -> covariance(x, y)).toArray());
    }

    private static double[] finiteDifferences(ToDoubleFunction<double[]> function, double[] at) {
        double[] slopes = new double[at.length];
        for (int i = 0; i < at.length; i++) {
            double[] up = at.clone();
            double[] down = at.clone();
            up[i] += 1e-5;
            down[i] -= 1e-5;
            slopes[i] = (function.applyAsDouble(up) - function.applyAsDouble(down)) / 2e-5;
        }
        return slopes;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 16, 201})
    void thePosteriorMatchesADirectSolve(int count) {

        RealMatrix gram = MatrixUtils.createRealMatrix(
                        points.stream().map(x -> covariances(x).toArray()).toArray(double[][]::new))
                .add(MatrixUtils.createRealIdentityMatrix(points.size()).scalarMultiply(hyperparameters.noise()));
        DecompositionSolver solver = new LUDecomposition(gram).getSolver();
        Posterior posterior = Posterior.of(Covariance.of(hyperparameters, inputs), values);
        RealVector weights = solver.solve(MatrixUtils.createRealVector(values).mapSubtract(posterior.mean()));
        List<double[]> asked = points(count);
        Prediction ours = posterior.predict(asked);
        for (int i = 0; i < count; i++) {
            RealVector k = covariances(asked.get(i));
            double variance = covariance(asked.get(i), asked.get(i)) - k.dotProduct(solver.solve(k));
            assertThat(ours.means()[i]).isCloseTo(posterior.mean() + k.dotProduct(weights), within(1e-6));
            assertThat(ours.deviations()[i]).isCloseTo(Math.sqrt(variance), within(1e-6));
        }
        assertThat(posterior.fitted()).containsExactly(posterior.predict(points).means(), within(1e-6));
    }

    @Test
    void theFitsGradientMatchesFiniteDifferences() {
        for (double[] fitted : List.of(
                values, Arrays.stream(values).map(value -> value > 1 ? 1 : 0).toArray())) {
            HyperparameterFit fit = new HyperparameterFit(inputs, fitted);
            double[] gradient = new double[hyperparameters.logs().length];
            fit.g(hyperparameters.logs(), gradient);
            assertThat(gradient).containsExactly(finiteDifferences(fit::f, hyperparameters.logs()), within(1e-6));
        }
    }

    @Test
    void allChoicesAreEquallyFarApart() {

        double[] first = {0, 0, 0, 0};
        assertThat(covariance(first, new double[] {0, 0, 0.5, 0}))
                .isEqualTo(covariance(first, new double[] {0, 0, 1, 0}))
                .isLessThan(covariance(first, first));
    }

    @Test
    void aFactorThatGrowsMatchesOneMadeAtOnce() {
        Covariance grown = Covariance.of(hyperparameters, new Inputs(CHOICE, points.subList(0, 20)));
        grown = grown.plus(points.subList(20, 21)).plus(points.subList(21, 30));
        Prediction expected =
                Posterior.of(Covariance.of(hyperparameters, inputs), values).predict(others);
        Prediction actual = Posterior.of(grown, values).predict(others);
        assertThat(actual.means()).containsExactly(expected.means(), within(1e-9));
        assertThat(actual.deviations()).containsExactly(expected.deviations(), within(1e-9));
    }

    @Test
    void aPendingPointLowersTheDeviationAndMovesNoMean() {
        hyperparameters.logs()[hyperparameters.noiseIndex()] = Math.log(0.002);
        Posterior posterior = Posterior.of(Covariance.of(hyperparameters, inputs), values);
        Prediction before = posterior.predict(others);
        Prediction after =
                posterior.withPending(List.of(others.get(0), others.get(0))).predict(others);
        assertThat(after.means()).containsExactly(before.means(), within(1e-9));
        assertThat(after.deviations()[0]).isLessThan(before.deviations()[0] / 2);
    }

    @Test
    void theClassifierFindsABoundaryAndIgnoresARandomFailure() {
        List<double[]> tried = new ArrayList<>(points(100));
        double[] randomFailure = {0.2, 0.2, 0, 0.5};
        tried.add(randomFailure);
        boolean[] failed = new boolean[tried.size()];
        for (int i = 0; i < failed.length; i++) {
            failed[i] = tried.get(i)[0] + tried.get(i)[1] > 1.2 || i == 100;
        }
        double[] logProbabilities = new FailureClassifier(new Inputs(CHOICE, tried), failed)
                .logProbabilities(
                        List.of(new double[] {0.5, 0.5, 1, 0.1}, randomFailure, new double[] {0.7, 0.7, 1, 0.1}));
        assertThat(Math.exp(logProbabilities[0])).isGreaterThan(0.85);
        assertThat(Math.exp(logProbabilities[1])).isGreaterThan(0.85);
        assertThat(Math.exp(logProbabilities[2])).isLessThan(0.15);
    }

    @Test
    void theFitLearnsTheWarpAndPredictsWell() {
        List<double[]> many = points(80);
        double[] steep =
                many.stream().mapToDouble(x -> Math.exp(6 * x[0] * x[1])).toArray();
        Inputs all = new Inputs(CHOICE, many);
        Hyperparameters fitted = new HyperparameterFit(all, steep).from(Hyperparameters.initial(CHOICE));
        Posterior posterior =
                Posterior.of(Covariance.of(fitted, all), fitted.warp(steep).values());
        double[] means = posterior
                .predict(List.of(
                        new double[] {0.3, 0.6, 0, 0.1}, new double[] {0.6, 0.3, 1, 0.9}, new double[] {0.5, 0.5, 0, 0.1
                        }))
                .means();
        assertThat(means[0]).isCloseTo(means[1], within(0.03)).isLessThan(means[2] - 0.1);
    }
}
