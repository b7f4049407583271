package org.blocktune.examples.byzantine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class AggregationRuleTest {
    /** From the lowest point up, Krum's scores over 4 neighbours are 250, 203, 122, 154, 299, 810 and 31,649. */
    @ParameterizedTest
    @CsvSource({
        "AVERAGE, 0, 20.857142857",
        "MEDIAN, 1, 8",
        "TRIMMED_MEAN, 1, 9.2",
        "KRUM, 1, 4",
        "MULTI_KRUM, 1, 3.25",
    })
    void givesAKnownResult(AggregationRule rule, int f, double expected) {
        assertThat(rule.aggregate(points(20, 0, 100, 4, 13, 1, 8), f)[0]).isCloseTo(expected, within(1e-6));
    }

    @Test
    void pickingOneByOneRanksTheRestAfresh() {
        Krum krum = new Krum(points(20, 0, 100, 4, 13, 1, 8), 1);

        assertThat(krum.best(4)).extracting(point -> point[0]).containsExactly(4.0, 8.0, 1.0, 0.0);
        assertThat(krum.oneByOne(4)).extracting(point -> point[0]).containsExactly(4.0, 8.0, 1.0, 13.0);
    }

    @Test
    void theMedianOfAnEvenCountLiesBetweenTheMiddleTwo() {
        assertThat(AggregationRule.MEDIAN.aggregate(points(9, 1, 2, 4), 1)).containsExactly(3);
    }

    /** A liar sits at the centre of the rest, but for one coordinate that is just far enough off to go unnoticed. */
    @Test
    void bulyanDropsAPoisonedCoordinateThatKrumLetsThrough() {
        Random random = new Random(1);
        List<double[]> gradients = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            gradients.add(random.doubles(1000, -1, 1).toArray());
        }
        double[] poisoned = AggregationRule.mean(gradients);
        poisoned[0] = 10;
        gradients.add(poisoned);

        assertThat(AggregationRule.KRUM.aggregate(gradients, 1)[0]).isEqualTo(10);
        assertThat(AggregationRule.BULYAN.aggregate(gradients, 1)[0]).isBetween(-1.0, 1.0);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "AVERAGE")
    void aRobustRuleStaysAmongTheHonestWhateverTheLiarsSend(AggregationRule rule) {
        double[] lies = {Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MAX_VALUE, -1e9, 1e9};
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            int n = 3 + round % 13;
            int f = rule.tolerance(n);
            List<double[]> gradients = new ArrayList<>();
            for (int worker = 0; worker < n; worker++) {
                double[] gradient = random.doubles(2, 1, 2).toArray();
                if (worker < f) {
                    gradient[random.nextInt(2)] = lies[random.nextInt(lies.length)];
                }
                gradients.add(gradient);
            }
            Collections.shuffle(gradients, random);

            assertThat(Arrays.stream(rule.aggregate(gradients, f)))
                    .as("n = %d", n)
                    .allMatch(x -> x >= 1 && x <= 2);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "AVERAGE, 11, 0",
        "MEDIAN, 11, 5",
        "MEDIAN, 10, 4",
        "TRIMMED_MEAN, 10, 4",
        "KRUM, 11, 4",
        "MULTI_KRUM, 10, 3",
        "BULYAN, 11, 2",
        "BULYAN, 10, 1"
    })
    void refusesMoreLiarsThanItTolerates(AggregationRule rule, int n, int most) {
        List<double[]> gradients = Collections.nCopies(n, new double[] {7});

        assertThat(rule.aggregate(gradients, most)).containsExactly(7);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rule.aggregate(gradients, most + 1))
                .withMessageContaining("0 to " + most + " liars among " + n);
    }

    @Test
    void refusesTooFewWorkers() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> AggregationRule.KRUM.aggregate(points(1, 2), 0))
                .withMessageContaining("krum cannot work with 2 workers");
    }

    private static List<double[]> points(double... values) {
        return DoubleStream.of(values).mapToObj(value -> new double[] {value}).toList();
    }
}
