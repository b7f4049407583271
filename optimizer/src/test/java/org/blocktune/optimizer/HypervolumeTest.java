package org.blocktune.optimizer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class HypervolumeTest {
    private static final int SIDE = 6;

    /** Whole numbers give many ties, dominated points and points beyond the reference, and an exact count. */
    @Property(tries = 300)
    void equalsTheCountOfDominatedCells(
            @ForAll @IntRange(min = 1, max = 4) int objectives,
            @ForAll @IntRange(max = 30) int count,
            @ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<double[]> points = Stream.generate(() ->
                        random.ints(objectives, 0, SIDE + 2).asDoubleStream().toArray())
                .limit(count)
                .toList();
        double[] reference = new double[objectives];
        Arrays.fill(reference, SIDE);
        long dominated = IntStream.range(0, (int) Math.pow(SIDE, objectives))
                .mapToObj(cell -> IntStream.range(0, objectives)
                        .mapToDouble(j -> cell / (int) Math.pow(SIDE, j) % SIDE)
                        .toArray())
                .filter(cell -> points.stream().anyMatch(point -> ParetoFront.covers(point, cell)))
                .count();
        assertThat(Hypervolume.of(points, reference)).isEqualTo((double) dominated);
    }

    /** The points whose whole coordinates sum to 24 dominate every cell but the C(27, 4) whose sum is less. */
    @Test
    void measuresAFrontOfThousandsOfPoints() {
        List<double[]> front = new ArrayList<>();
        for (int a = 0; a <= 24; a++) {
            for (int b = 0; a + b <= 24; b++) {
                for (int c = 0; a + b + c <= 24; c++) {
                    front.add(new double[] {a, b, c, 24 - a - b - c});
                }
            }
        }
        assertThat(Hypervolume.of(front, new double[] {25, 25, 25, 25})).isEqualTo(390_625 - 17_550);
    }

    @Test
    void skipsANaNAndRefusesAPointOfAnotherLength() {
        double[] reference = {2, 3};
        assertThat(Hypervolume.of(List.of(new double[] {Double.NaN, 0}, new double[] {1, 1}), reference))
                .isEqualTo(2);
        assertThatIllegalArgumentException().isThrownBy(() -> Hypervolume.of(List.of(new double[] {1}), reference));
    }
}
