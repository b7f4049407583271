package org.blocktune.worker.loop;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HeartbeatTimerTest {
    private final HeartbeatTimer heartbeats = new HeartbeatTimer(8000, 0);

    @Test
    void aRankIsUpToDateFromItsFirstAnswerOn() {
        assertThat(heartbeats.takeDueHeartbeat(0)).isTrue();
        assertThat(heartbeats.isUpToDate(0)).isFalse();
        heartbeats.received(1, true);
        for (long now = 1000; now < 60_000; now += 1000) {
            assertThat(heartbeats.takeDueHeartbeat(now)).isTrue();
            assertThat(heartbeats.takeDueHeartbeat(now + 1)).isFalse();
            assertThat(heartbeats.isUpToDate(now + 1)).isTrue();
            heartbeats.received(now + 2, true);
        }
    }

    @Test
    void afterAFreezeOnlyTheAnswerToANewHeartbeatCounts() {
        heartbeats.takeDueHeartbeat(1000);

        heartbeats.received(20_000, true);
        assertThat(heartbeats.isUpToDate(20_000)).isFalse();
        heartbeats.takeDueHeartbeat(20_001);
        heartbeats.received(20_002, false);
        assertThat(heartbeats.isUpToDate(20_002)).isFalse();
        heartbeats.received(20_003, true);
        assertThat(heartbeats.isUpToDate(20_003)).isTrue();
    }

    @Test
    void aRanksOwnFreezeIsNotRankZerosSilence() {
        heartbeats.takeDueHeartbeat(100_000);
        assertThat(heartbeats.timeoutsMissed(100_000)).isZero();
        assertThat(heartbeats.isUpToDate(100_000)).isFalse();

        for (long now = 101_000; now <= 124_000; now += 1000) {
            heartbeats.takeDueHeartbeat(now);
        }
        assertThat(heartbeats.timeoutsMissed(124_000)).isEqualTo(3);
    }
}
