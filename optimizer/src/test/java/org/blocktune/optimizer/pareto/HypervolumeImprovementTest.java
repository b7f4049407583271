package org.blocktune.optimizer.pareto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.blocktune.optimizer.ParetoFront;
import org.blocktune.optimizer.gp.Normal;
import org.blocktune.optimizer.pareto.HypervolumeImprovement.Axis;
import org.junit.jupiter.api.Test;

class HypervolumeImprovementTest {
    private static final int DRAWS = 30_000;

    /** Five deviations below any mean. */
    private static final double LOWEST = -0.5;

    /**
     * The brute force draws a result and a point below the reference, and counts the point's weight if the result alone
     * dominates it. The front's losses are tenths, so some tie and some lie beyond the reference.
     */
    @Property(tries = 40, seed = "1")
    void agreesWithBruteForce(
            @ForAll @IntRange(min = 1, max = 4) int objectives,
            @ForAll @IntRange(max = 8) int count,
            @ForAll boolean weighted,
            @ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<double[]> front = Stream.generate(() -> random.ints(objectives, 1, 12)
                        .mapToDouble(i -> i / 10.0)
                        .toArray())
                .limit(count)
                .toList();
        double[] means = random.doubles(objectives, 0, 0.4).toArray();
        double[] deviations = random.doubles(objectives, 0.02, 0.1).toArray();
        double outer = weighted ? 0.3 : 1;
        double sum = 0;
        for (int draw = 0; draw < DRAWS; draw++) {
            double[] point = new double[objectives];
            double[] result = new double[objectives];
            double weight = 1;
            for (int j = 0; j < objectives; j++) {
                point[j] = random.nextDouble(LOWEST, 1);
                result[j] = random.nextGaussian(means[j], deviations[j]);
                weight *= point[j] > 0.55 ? outer : 1;
            }
            if (ParetoFront.covers(result, point) && front.stream().noneMatch(old -> ParetoFront.covers(old, point))) {
                sum += weight;
            }
        }
        Axis axis = new Axis(1, new double[] {0.55}, (from, to) -> to > 0.55 ? outer : 1);
        double log =
                new HypervolumeImprovement(front, Collections.nCopies(objectives, axis)).logExpected(means, deviations);
        double expected = DRAWS * Math.exp(log) / Math.pow(1 - LOWEST, objectives);
        // Each draw adds at most 1, so the sum's variance is at most its mean.
        assertThat(sum).isCloseTo(expected, within(4 * Math.sqrt(expected) + 1));
    }

    @Test
    void withOneObjectiveItIsTheExpectedImprovementOnTheBestPoint() {
        HypervolumeImprovement improvement =
                new HypervolumeImprovement(List.of(new double[] {3}, new double[] {1}), List.of(Axis.unweighted(5)));
        for (double mean : new double[] {-100, 0, 1, 10, 1000}) {
            assertThat(improvement.logExpected(new double[] {mean}, new double[] {2}))
                    .isCloseTo(Math.log(2) + Normal.logExpectedImprovement((1 - mean) / 2), within(1e-9));
        }
    }

    @Test
    void keepsFallingFarBehindTheFront() {
        HypervolumeImprovement improvement = new HypervolumeImprovement(
                List.of(new double[] {0, 1}, new double[] {0.7, 0}), Collections.nCopies(2, Axis.unweighted(2)));
        double before = Double.POSITIVE_INFINITY;
        double[] means = new double[2];
        for (int step = 0; step < 500; step++) {
            Arrays.fill(means, step / 50.0);
            double log = improvement.logExpected(means, new double[] {0.1, 0.05});
            assertThat(log).isFinite().isLessThan(before);
            before = log;
        }
    }
}
