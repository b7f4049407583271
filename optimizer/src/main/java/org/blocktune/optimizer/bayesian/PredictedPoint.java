package org.blocktune.optimizer.bayesian;

import io.jenetics.ext.moea.Pareto;
import io.jenetics.util.ISeq;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.blocktune.optimizer.search.Outcome;

/**
 * A point that has run or is running, with what the models expect there. Going by their means keeps a lucky result from leading.
 *
 * @param outcome the warped means of the metrics that have a model, each constraint's less its limit
 */
record PredictedPoint(double[] x, Outcome outcome) {
    static List<PredictedPoint> of(List<double[]> points, List<MetricFit> objectives, List<MetricFit> constraints) {
        List<double[]> losses =
                objectives.stream().map(fit -> fit.means(points)).toList();
        List<double[]> amounts =
                constraints.stream().map(fit -> fit.means(points)).toList();
        List<PredictedPoint> predicted = new ArrayList<>();
        for (int i = 0; i < points.size(); i++) {
            int point = i;
            predicted.add(new PredictedPoint(
                    points.get(i),
                    new Outcome(
                            losses.stream().mapToDouble(means -> means[point]).toArray(),
                            IntStream.range(0, amounts.size())
                                    .mapToDouble(c -> amounts.get(c)[point]
                                            - constraints.get(c).limit())
                                    .toArray())));
        }
        return predicted;
    }

    /** Those that no other one dominates. */
    static List<PredictedPoint> front(List<PredictedPoint> points) {
        return Pareto.front(
                        ISeq.of(points),
                        (a, b) -> Boolean.compare(a.outcome.dominates(b.outcome), b.outcome.dominates(a.outcome)))
                .asList();
    }

    boolean isFeasible() {
        return outcome.broken() == 0;
    }

    double[] losses() {
        return outcome.losses();
    }
}
