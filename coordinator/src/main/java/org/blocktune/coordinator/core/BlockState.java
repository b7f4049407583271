package org.blocktune.coordinator.core;

import java.util.ArrayList;
import java.util.List;
import org.blocktune.transport.message.BlockPlan;
import org.blocktune.transport.message.Member;
import org.jspecify.annotations.Nullable;

/** What the core knows of a block in this launch. */
final class BlockState {
    /** How well its ranks are heard, going by the worst. */
    enum Health {
        ALIVE,
        /** Silent for half the timeout: it keeps its trial, but gets no new one. */
        QUIET,
        /** Silent for the timeout: its trial is taken back, but it may yet wake. */
        LOST,
        /** Silent for twice the timeout, or exited: a sweep with no other block stops waiting for it. */
        GONE
    }

    final BlockPlan plan;
    final List<Integer> ranks;
    final List<String> hosts;
    final List<String> gpus;

    @Nullable
    ActiveAttempt run;

    Health health = Health.ALIVE;
    /** Whether a trial would not stop. */
    boolean stuck;
    /** Until when a stuck block is expected back, so that a sweep with no other block waits for it. */
    long expectedUntil;

    boolean setAside;
    boolean hasStarted;
    long pausedUntil;

    boolean hasSucceeded;
    int failuresInARow;
    /** Those of the failures in a row that have not been tried elsewhere. */
    final List<Integer> unexplained = new ArrayList<>();
    /** How many of the failures in a row succeeded elsewhere. */
    int succeededElsewhere;

    BlockState(BlockPlan plan) {
        this.plan = plan;
        ranks = plan.ranks();
        hosts = plan.members().stream().map(Member::host).distinct().toList();
        gpus = plan.members().stream().flatMap(member -> member.gpus().stream()).toList();
    }

    /** Whether it can be counted on for more trials. */
    boolean usable() {
        return !setAside && !stuck && health.compareTo(Health.LOST) < 0;
    }

    /** Whether it is usable, or may soon be again. */
    boolean worthWaitingFor(long now) {
        return !setAside && health != Health.GONE && (!stuck || health == Health.LOST || now < expectedUntil);
    }

    void expectBack(long now) {
        expectedUntil = now + 10_000;
    }

    boolean available(long now) {
        return run == null && usable() && health == Health.ALIVE && now >= pausedUntil;
    }

    String name() {
        return "block " + plan.index() + " (" + String.join(", ", hosts) + ")";
    }
}
