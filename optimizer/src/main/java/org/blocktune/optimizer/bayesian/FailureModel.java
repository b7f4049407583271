package org.blocktune.optimizer.bayesian;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.blocktune.optimizer.gp.FailureClassifier;
import org.blocktune.optimizer.gp.Inputs;
import org.blocktune.optimizer.search.Observation;
import org.jspecify.annotations.Nullable;

/**
 * Lowers the scores of points that are likely to fail. Failures are kept out of the model of values, since a made-up
 * bad value next to the best one would spoil it just where it matters.
 */
final class FailureModel {
    /** Below this probability of success a score falls steeply. Otherwise a low predicted loss would always win. */
    private static final double SAFE_PROBABILITY = 0.85;

    private static final double STEEPNESS = 30;
    private static final double LOG_HALF = Math.log(0.5);

    /** The least distance from a failed point, even if its failure looks random. */
    private static final double CLEARANCE = 0.005;

    /** The classifier sees this many of the best successes, and about as many of the rest. */
    private static final int SUCCESSES = 32;

    private final Inputs failed;
    private final @Nullable FailureClassifier classifier;

    FailureModel(boolean[] choice, List<Observation> training, UnaryOperator<List<Observation>> bestFirst) {
        List<Observation> failures =
                training.stream().filter(Observation::failed).toList();
        failed = new Inputs(choice, failures.stream().map(Observation::x).toList());
        List<Observation> succeeded =
                training.stream().filter(result -> !result.failed()).toList();
        classifier = failures.isEmpty() ? null : classify(choice, bestFirst.apply(succeeded), failures);
    }

    /** {@code ranked} are the successes, best first. */
    static FailureClassifier classify(boolean[] choice, List<Observation> ranked, List<Observation> failures) {
        List<double[]> points = new ArrayList<>();
        for (int i = 0; i < ranked.size(); i += i < SUCCESSES ? 1 : ranked.size() / SUCCESSES) {
            points.add(ranked.get(i).x());
        }
        boolean[] labels = new boolean[points.size() + failures.size()];
        for (Observation failure : failures) {
            labels[points.size()] = true;
            points.add(failure.x());
        }
        return new FailureClassifier(new Inputs(choice, points), labels);
    }

    boolean any() {
        return classifier != null;
    }

    /** The points that are more likely to succeed than not. */
    List<double[]> likelyToSucceed(List<double[]> points) {
        if (classifier == null || points.isEmpty()) {
            return points;
        }
        double[] logProbabilities = classifier.logProbabilities(points);
        return IntStream.range(0, logProbabilities.length)
                .filter(i -> logProbabilities[i] >= LOG_HALF)
                .mapToObj(points::get)
                .toList();
    }

    /** Adds the log of each point's probability of success to its score, and a penalty where that is low. */
    double[] penalize(List<double[]> points, double[] scores) {
        if (classifier != null) {
            double[] logProbabilities = classifier.logProbabilities(points);
            for (int i = 0; i < scores.length; i++) {
                scores[i] +=
                        logProbabilities[i] - STEEPNESS * Math.max(0, Math.log(SAFE_PROBABILITY) - logProbabilities[i]);
                if (logProbabilities[i] < LOG_HALF
                        || failed.nearest(points.get(i), failed.size()) < CLEARANCE * CLEARANCE) {
                    scores[i] -= Acquisition.LAST_RESORT_PENALTY;
                }
            }
        }
        return scores;
    }
}
