package org.blocktune.examples.byzantine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PeriodicityTest {
    @ParameterizedTest
    @CsvSource({"4, 4", "0.5s, 3"})
    void countsStepsOrSeconds(String text, int period) {
        AtomicLong nanos = new AtomicLong();
        Periodicity cadence = Periodicity.parse("every", text, nanos::get);

        IntStream due = IntStream.rangeClosed(1, 3 * period).filter(step -> {
            nanos.addAndGet(200_000_000);
            return cadence.isDue(step);
        });

        assertThat(due).containsExactly(period, 2 * period, 3 * period);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "-1", "2.5", "s", "soon", "99999999999"})
    void refusesAnythingElse(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Periodicity.parse("every", text, () -> 0))
                .withMessageContaining("every is '" + text + "'");
    }
}
