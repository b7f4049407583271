package org.blocktune.worker.loop;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HeartbeatTimerTest {
    private final HeartbeatTimer pulse = new HeartbeatTimer(8000, 0);

    @Test
    void aRankIsUpToDateFromItsFirstAnswerOn() {
        assertThat(pulse.beat(0)).isTrue();
        assertThat(pulse.isUpToDate(0)).isFalse();
        pulse.heard(1, true);
        for (long now = 1000; now < 60_000; now += 1000) {
            assertThat(pulse.beat(now)).isTrue();
            assertThat(pulse.beat(now + 1)).isFalse();
            assertThat(pulse.isUpToDate(now + 1)).isTrue();
            pulse.heard(now + 2, true);
        }
    }

    @Test
    void afterAFreezeOnlyTheAnswerToANewHeartbeatCounts() {
        pulse.beat(1000);

        pulse.heard(20_000, true);
        assertThat(pulse.isUpToDate(20_000)).isFalse();
        pulse.beat(20_001);
        pulse.heard(20_002, false);
        assertThat(pulse.isUpToDate(20_002)).isFalse();
        pulse.heard(20_003, true);
        assertThat(pulse.isUpToDate(20_003)).isTrue();
    }

    @Test
    void aRanksOwnFreezeIsNotRankZerosSilence() {
        pulse.beat(100_000);
        assertThat(pulse.timeoutsMissed(100_000)).isZero();
        assertThat(pulse.isUpToDate(100_000)).isFalse();

        for (long now = 101_000; now <= 124_000; now += 1000) {
            pulse.beat(now);
        }
        assertThat(pulse.timeoutsMissed(124_000)).isEqualTo(3);
    }
}
