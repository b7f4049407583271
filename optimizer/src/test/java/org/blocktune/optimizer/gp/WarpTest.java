package org.blocktune.optimizer.gp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WarpTest {
    @ParameterizedTest
    @CsvSource({"-20, 20", "0, 0", "20, -20", "20, 20"})
    void warpsAnyValueAndInvertsIt(double logA, double logB) {
        double[] values = {2, 3, 5, 12};
        Warp warp = new Warp(values, logA, logB);
        for (int i = 0; i < values.length; i++) {
            assertThat(warp.apply(values[i])).isCloseTo(warp.values()[i], within(1e-9));
        }
        for (double value = -10; value < 30; value++) {
            assertThat(warp.invert(warp.apply(value))).isCloseTo((value - 2) / 10, within(1e-6));
        }
    }
}
