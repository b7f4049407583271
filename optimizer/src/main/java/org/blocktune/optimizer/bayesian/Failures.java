package org.blocktune.optimizer.bayesian;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.blocktune.optimizer.gp.Classifier;
import org.blocktune.optimizer.gp.Inputs;
import org.blocktune.optimizer.search.Observation;
import org.jspecify.annotations.Nullable;

/**
 * Steers away from where trials fail. Failures are kept out of the model of values, since a made-up bad value next to
 * the best one would spoil it just where it matters.
 */
final class Failures {
    /** Below this chance of success a score falls steeply, or the pull of a low predicted loss would always win. */
    private static final double SAFE = 0.85;

    private static final double STEEPNESS = 30;
    private static final double LOG_EVEN = Math.log(0.5);

    /** No point comes this near to a failure, even one that looks like a fluke. */
    private static final double CLEARANCE = 0.005;

    /** The classifier sees this many of the best successes, and about as many of the rest. */
    private static final int SUCCESSES = 32;

    private final Inputs failed;
    private final @Nullable Classifier classifier;

    Failures(boolean[] choice, List<Observation> held) {
        List<Observation> failures = held.stream().filter(Observation::failed).toList();
        failed = new Inputs(choice, failures.stream().map(Observation::x).toList());
        classifier = failures.isEmpty() ? null : classify(choice, held, failures);
    }

    private static Classifier classify(boolean[] choice, List<Observation> held, List<Observation> failures) {
        List<Observation> ranked = held.stream()
                .filter(result -> !result.failed())
                .sorted(Observation.BEST_FIRST)
                .toList();
        List<double[]> points = new ArrayList<>();
        for (int i = 0; i < ranked.size(); i += i < SUCCESSES ? 1 : ranked.size() / SUCCESSES) {
            points.add(ranked.get(i).x());
        }
        boolean[] labels = new boolean[points.size() + failures.size()];
        for (Observation failure : failures) {
            labels[points.size()] = true;
            points.add(failure.x());
        }
        return new Classifier(new Inputs(choice, points), labels);
    }

    boolean any() {
        return classifier != null;
    }

    /** The points that are more likely to succeed than not. */
    List<double[]> likelyToSucceed(List<double[]> points) {
        if (classifier == null || points.isEmpty()) {
            return points;
        }
        double[] logChances = classifier.logChances(points);
        return IntStream.range(0, logChances.length)
                .filter(i -> logChances[i] >= LOG_EVEN)
                .mapToObj(points::get)
                .toList();
    }

    /** Adds the log of each point's chance of success to its score, and much more where that chance is poor. */
    double[] discount(List<double[]> points, double[] scores) {
        if (classifier != null) {
            double[] logChances = classifier.logChances(points);
            for (int i = 0; i < scores.length; i++) {
                scores[i] += logChances[i] - STEEPNESS * Math.max(0, Math.log(SAFE) - logChances[i]);
                if (logChances[i] < LOG_EVEN || failed.nearest(points.get(i), failed.size()) < CLEARANCE * CLEARANCE) {
                    scores[i] -= Acquisition.LAST_RESORT;
                }
            }
        }
        return scores;
    }
}
