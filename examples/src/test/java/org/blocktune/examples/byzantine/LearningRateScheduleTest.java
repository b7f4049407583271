package org.blocktune.examples.byzantine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.blocktune.examples.byzantine.LearningRateSchedule.Decay;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LearningRateScheduleTest {
    @ParameterizedTest
    @CsvSource({"FIXED, 2, 2", "EXPONENTIAL, 0.4, 0.08", "POLYNOMIAL, 0.32, 0.08"})
    void decaysFromTheFirstRate(Decay decay, double halfway, double end) {
        LearningRateSchedule schedule = new LearningRateSchedule(2, decay, 0.04, 3);

        assertThat(new double[] {schedule.rate(0), schedule.rate(0.5), schedule.rate(1)})
                .containsExactly(new double[] {2, halfway, end}, within(1e-12));
    }
}
