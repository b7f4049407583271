package org.blocktune.optimizer.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class OutliersTest {
    @Test
    void howFarOutAnOutlierIsMakesNoDifference() {
        for (double far : new double[] {1e3, Double.MAX_VALUE}) {
            assertThat(Outliers.clipLosses(new double[] {far, 1, 2, 3, 4, -far}))
                    .containsExactly(23, 1, 2, 3, 4, -19);
            assertThat(Outliers.clipAmounts(new double[] {far, -1, 1, 2, -far}))
                    .containsExactly(new double[] {32, -1, 1, 2, -31}, within(0.01));
        }
    }

    @Test
    void keepsTwoGoodLossesThatAreFarAheadOfAPlateau() {
        double[] losses = {3, 5, 99, 99.1, 99.1, 99.2, 99.2, 99.3, 99.3};
        assertThat(Outliers.clipLosses(losses)).containsExactly(losses);
    }

    @Test
    void amountsThatAreMetByNearlyTheSameMarginBecomeEqual() {
        double[] clipped = Outliers.clipAmounts(new double[] {-50, -50 + 1e-9, -50 + 1e-6, 3});
        assertThat(clipped).containsOnly(clipped[0], 3);
    }

    @Provide
    Arbitrary<List<Double>> amounts() {
        return Arbitraries.of(0, -0.0, 1, -1, 1e-300, -1e-300, 50, 1e308, -1e308, 1 / 0.0, -1 / 0.0)
                .map(Number::doubleValue)
                .list()
                .ofMinSize(1)
                .ofMaxSize(8);
    }

    @Property(tries = 500)
    void anAmountBecomesFiniteAndStaysOnItsSide(@ForAll("amounts") List<Double> amounts) {
        double[] clipped = Outliers.clipAmounts(
                amounts.stream().mapToDouble(Double::doubleValue).toArray());
        for (int i = 0; i < clipped.length; i++) {
            assertThat(clipped[i]).isFinite();
            assertThat(Math.signum(clipped[i])).isEqualTo(amounts.get(i) > 0 ? 1 : -1);
        }
    }
}
