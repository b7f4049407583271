package org.blocktune.coordinator.core;

import org.blocktune.coordinator.scheduler.Scheduler;
import org.blocktune.transport.message.BlockPlan;
import org.blocktune.transport.message.Member;
import org.jspecify.annotations.Nullable;

/** What the core knows of a block in this launch. */
final class BlockState {
    /** The heartbeat status of the block's longest-silent member. */
    enum Health {
        ALIVE,
        /** Silent for half the timeout: it keeps its trial, but gets no new one. */
        QUIET,
        /** Silent for the timeout: its trial is taken back, but it may yet wake. */
        LOST,
        /** Silent for twice the timeout, or exited: it has left the sweep, which no longer waits for it. */
        GONE;

        boolean isLost() {
            return this == LOST || this == GONE;
        }
    }

    /** What its failures say of it; see {@link FailureAttribution}. */
    enum Standing {
        TRUSTED,
        /** It has failed more trials in a row than chance explains, and those are being tried on other blocks. */
        SUSPECT,
        /** Trials that it failed have succeeded elsewhere. */
        SET_ASIDE
    }

    private static final long RETURN_TIMEOUT = 10_000;

    final Scheduler.Place place;
    /** When each member was last heard; {@code Long.MIN_VALUE} once it has exited. */
    final long[] heard;

    @Nullable
    ActiveAttempt attempt;

    Health health = Health.ALIVE;
    Standing standing = Standing.TRUSTED;
    /** Until when a block that is stuck, or has just woken, is waited for. */
    long expectedUntil;

    long pausedUntil;
    boolean hasStarted;

    BlockState(BlockPlan plan) {
        place = new Scheduler.Place(
                plan.index(),
                plan.ranks(),
                plan.members().stream().map(Member::host).distinct().toList(),
                plan.members().stream()
                        .flatMap(member -> member.gpus().stream())
                        .toList());
        heard = new long[plan.members().size()];
    }

    int id() {
        return place.block();
    }

    boolean isStuck() {
        return attempt != null && attempt.phase == ActiveAttempt.Phase.STUCK;
    }

    /** Whether it can be counted on for more trials. */
    boolean usable() {
        return standing != Standing.SET_ASIDE && !isStuck() && !health.isLost();
    }

    /** Whether it is usable, or may soon be again. */
    boolean worthWaitingFor(long now) {
        return standing != Standing.SET_ASIDE
                && health != Health.GONE
                && (!isStuck() || health == Health.LOST || now < expectedUntil);
    }

    void expectBack(long now) {
        expectedUntil = now + RETURN_TIMEOUT;
    }

    boolean isIdle(long now) {
        return attempt == null && health == Health.ALIVE && now >= pausedUntil;
    }

    String name() {
        return "block " + id() + " (" + String.join(", ", place.hosts()) + ")";
    }
}
