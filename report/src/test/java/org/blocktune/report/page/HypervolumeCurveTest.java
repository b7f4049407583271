package org.blocktune.report.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.blocktune.optimizer.Hypervolume;
import org.blocktune.report.page.HypervolumeCurve.Gain;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HypervolumeCurveTest {
    private final Random random = new Random(0);

    /** Points whose losses sum to 1, so that none dominates another. */
    private List<double[]> front(int count, int objectives) {
        return Stream.generate(() -> random.doubles(objectives).toArray())
                .limit(count)
                .map(point -> {
                    double sum = Arrays.stream(point).sum();
                    return Arrays.stream(point).map(loss -> loss / sum).toArray();
                })
                .toList();
    }

    private static HypervolumeCurve curve(List<double[]> losses) {
        return HypervolumeCurve.of(losses).orElseThrow();
    }

    @ParameterizedTest
    @CsvSource({"30, 2, true, 1e-12", "300, 4, true, 1e-12", "1500, 2, false, 0.002", "1500, 4, false, 0.005"})
    void eachVolumeIsThatOfTheResultsSoFar(int count, int objectives, boolean exact, double error) {
        List<double[]> losses = front(count, objectives);
        HypervolumeCurve curve = curve(losses);
        double[] reference =
                curve.reference().stream().mapToDouble(Double::doubleValue).toArray();
        double box = IntStream.range(0, objectives)
                .mapToDouble(j -> reference[j]
                        - losses.stream().mapToDouble(point -> point[j]).min().orElseThrow())
                .reduce(1, (a, b) -> a * b);

        assertThat(curve.exact()).isEqualTo(exact);
        assertThat(curve.gains()).hasSizeBetween(20, 200);
        EvenSample.of(curve.gains(), 5)
                .forEach(gain -> assertThat(gain.volume())
                        .isCloseTo(
                                Hypervolume.of(losses.subList(0, gain.index() + 1), reference) / box, within(error)));
        assertThat(curve.gains().get(curve.gains().size() - 1).volume())
                .isCloseTo(Hypervolume.of(losses, reference) / box, within(error));
    }

    @Test
    void neitherAnObjectivesUnitNorADivergedTrialMovesIt() {
        List<double[]> losses = new ArrayList<>(front(20, 2));
        losses.add(5, new double[] {2, 2});
        List<Gain> before = curve(losses).gains();

        losses.set(5, new double[] {1e300, 2});
        losses.replaceAll(point -> new double[] {point[0], 1e9 * point[1] - 7});

        assertThat(curve(losses).gains()).isNotEmpty().zipSatisfy(before, (after, gain) -> {
            assertThat(after.index()).isEqualTo(gain.index());
            assertThat(after.volume()).isCloseTo(gain.volume(), within(1e-9));
        });
    }

    @Test
    void anObjectiveThatNeverChangesLeavesTheOthersToDecide() {
        List<double[]> losses = IntStream.of(10, 10, 5, 0, 10)
                .mapToObj(loss -> new double[] {loss, 3})
                .toList();

        assertThat(curve(losses).gains())
                .extracting(gain -> Math.round(11 * gain.volume()))
                .containsExactly(1L, 6L, 11L);
    }

    @Test
    void fiveResultsHaveAVolumeEvenIfFourAreEachFarBehindInOneObjective() {
        List<double[]> losses = IntStream.range(0, 5)
                .mapToObj(i ->
                        IntStream.range(0, 4).mapToDouble(j -> i == j ? 99 : i).toArray())
                .toList();

        assertThat(HypervolumeCurve.of(losses.subList(0, 4))).isEmpty();
        assertThat(curve(losses).gains()).extracting(Gain::index).containsExactly(4);
    }
}
