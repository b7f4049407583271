package org.blocktune.optimizer.gp;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import smile.math.BFGS;
import smile.math.DifferentiableMultivariateFunction;

/**
 * Finds the most probable hyperparameters. As a function it is minus the log of their posterior (Rasmussen and
 * Williams 2006, equations 5.8 and 5.9), less its value at the start and scaled down. Smile's BFGS takes the whole
 * gradient as its first step, and tests for convergence relative to the value.
 */
public final class HyperparameterFit implements DifferentiableMultivariateFunction {
    private static final int ITERATIONS = 30;
    private static final double TOLERANCE = 0.05;

    /** Stands for infinity, which would make Smile's line search loop for ever. */
    private static final double OUT_OF_BOUNDS = 1e6;

    private static final long serialVersionUID = 1;

    private record Evaluation(Hyperparameters at, Warp warp, Posterior posterior, double cost) {}

    private final transient Inputs inputs;
    private final double[] values;
    private final boolean warped;
    private final double scale;
    private double offset;

    /** BFGS asks for the gradient at the point that its line search ended on. */
    private transient @Nullable Evaluation latest;

    /** {@code values} are finite and not all the same. With only two different ones, there is no warp to fit. */
    public HyperparameterFit(Inputs inputs, double[] values) {
        this.inputs = inputs;
        this.values = values;
        warped = Arrays.stream(values).distinct().limit(3).count() > 2;
        scale = 1 / Math.sqrt(values.length);
    }

    /** The best hyperparameters near {@code start}. */
    public Hyperparameters from(Hyperparameters start) {
        double[] logs = start.logs().clone();
        offset = cost(start);
        BFGS.minimize(this, logs, TOLERANCE * scale, ITERATIONS);
        Hyperparameters end = new Hyperparameters(inputs.choice(), logs);
        return end.isValid() ? end : start;
    }

    /** Minus the log of the posterior, up to a constant. */
    public double cost(Hyperparameters hyperparameters) {
        return evaluate(hyperparameters.logs()).cost();
    }

    private Evaluation evaluate(double[] logs) {
        if (latest == null || !Arrays.equals(latest.at().logs(), logs)) {
            Hyperparameters at = new Hyperparameters(inputs.choice(), logs.clone());
            Warp warp = at.warp(values);
            Posterior posterior = Posterior.of(Covariance.of(at, inputs), warp.values());
            double cost = posterior.negativeLogLikelihood()
                    + at.penalty(new double[logs.length])
                    - (warped ? warp.logJacobian() : 0);
            latest = new Evaluation(at, warp, posterior, cost);
        }
        return latest;
    }

    @Override
    public double f(double[] logs) {
        return new Hyperparameters(inputs.choice(), logs).isValid()
                ? (evaluate(logs).cost() - offset) * scale
                : OUT_OF_BOUNDS;
    }

    /** ∂/∂θ = ½ tr((K⁻¹ − ααᵀ) ∂K/∂θ), with α = K⁻¹(y − mean). The mean is at its optimum, and adds nothing. */
    @Override
    public double g(double[] logs, double[] gradient) {
        Evaluation evaluation = evaluate(logs);
        Covariance covariance = evaluation.posterior().covariance();
        double[] alpha = evaluation.posterior().weights();
        int n = alpha.length;
        double[] w = covariance.inverse();
        double trace = 0;
        for (int c = 0; c < n; c++) {
            for (int r = 0; r <= c; r++) {
                w[c * n + r] -= alpha[c] * alpha[r];
            }
            // An entry off the diagonal stands for its mirror image too.
            trace += w[c * n + c] / 2;
            w[c * n + c] *= (1 + Covariance.JITTER) / 2;
        }
        int noise = evaluation.at().noiseIndex();
        Arrays.fill(gradient, 0);
        System.arraycopy(covariance.kernel().gradient(inputs, w), 0, gradient, 0, noise);
        gradient[noise] = trace * covariance.noise();
        if (warped) {
            System.arraycopy(evaluation.warp().gradient(alpha), 0, gradient, noise + 1, 2);
        }
        evaluation.at().penalty(gradient);
        Arrays.setAll(gradient, i -> gradient[i] * scale);
        return f(logs);
    }
}
