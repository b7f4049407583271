package org.blocktune.optimizer.space;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.blocktune.optimizer.space.Parameter.choice;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OrderedChoiceTest {
    private static final ChoiceParameter DECAY =
            choice("decay", 1e-2, 0, 1, 1e-4, 2).inOrder();

    @ParameterizedTest
    @CsvSource({"0, 0", "1e-4, 1", "1e-2, 2", "2, 4", "1e-3, 1.5", "5e-5, 0.5", "4, 5", "-1e-4, -1"})
    void aNumberLiesAtItsRankOrBetweenItsNeighbours(double value, double rank) {
        assertThat(DECAY.toUnit(value)).isCloseTo(rank / 4, within(1e-12));
    }

    @Test
    void anUnlistedValueHasNoPlaceUnlessItAndAllOthersAreOrderedNumbers() {
        assertThat(DECAY.toUnit("auto")).isNaN();
        assertThat(DECAY.toUnit(Double.NaN)).isNaN();
        assertThat(choice("n", 1, 3).toUnit(2L)).isNaN();
        assertThat(choice("n", 1).inOrder().toUnit(2L)).isNaN();
        assertThat(choice("n", 1, 3, NullValue.NULL).inOrder().toUnit(2L)).isNaN();
    }
}
