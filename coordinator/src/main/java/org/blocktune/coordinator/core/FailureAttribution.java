package org.blocktune.coordinator.core;

import java.util.List;
import java.util.stream.Stream;
import org.blocktune.model.state.Event;
import org.blocktune.model.sweep.TrialRecord;

/**
 * Tells the parameters' faults from the machine's. A failure is journaled, and told to the optimizer, as the
 * parameters' fault at once; if later evidence says otherwise, it is taken back.
 */
final class FailureAttribution {
    static final int SUSPICIOUS = 3;
    /** One success elsewhere may be a flaky trial. */
    private static final int CONVINCING = 2;

    private static final int FAILURES_BEFORE_GIVING_UP = 5;
    private static final int MOST_UNSETTLED = 5;
    private static final long FIRST_PAUSE = 1000;
    /** Pauses stop doubling at 64 s, so that a run of bad parameters cannot idle a good block for hours. */
    private static final int MOST_DOUBLINGS = 6;

    private final StepContext context;
    private final List<BlockState> blocks;
    private final RetryQueue retries;
    private final int refunded;
    private boolean anySuccess;
    private int failures;
    private boolean unreviewed;

    FailureAttribution(StepContext context, List<BlockState> blocks, RetryQueue retries) {
        this.context = context;
        this.blocks = blocks;
        this.retries = retries;

        refunded = context.state().refunded();
    }

    void succeeded(BlockState block, ActiveAttempt run) {
        anySuccess = true;
        unreviewed = true;
        block.hasSucceeded = true;
        block.failuresInARow = 0;
        block.succeededElsewhere = 0;
        block.unexplained.clear();
        BlockState suspect = run.suspect;
        if (suspect != null && suspect.failuresInARow >= SUSPICIOUS && ++suspect.succeededElsewhere == CONVINCING) {
            suspect.setAside = true;
            context.warn(
                    suspect.name() + " is set aside: trials that failed there succeed elsewhere. They use no budget.");
        }
    }

    void failed(BlockState block, ActiveAttempt run) {
        if (run.suspect != null && isWitness(block)) {
            return; // It fails on a good block too.
        }
        failures++;
        unreviewed = true;
        block.unexplained.add(run.trial);
        if (++block.failuresInARow >= SUSPICIOUS) {
            block.pausedUntil =
                    context.now() + (FIRST_PAUSE << Math.min(block.failuresInARow - SUSPICIOUS, MOST_DOUBLINGS));
        }
    }

    /** Takes back the failures of suspicious blocks, if a good block can try them, and says whether there were any. */
    boolean review() {
        if (!unreviewed || !hasWitness()) {
            return false;
        }
        unreviewed = false;
        boolean any = false;
        for (BlockState block : blocks) {
            if (block.failuresInARow >= SUSPICIOUS && !block.unexplained.isEmpty()) {
                context.warn(block.name() + " has failed " + block.failuresInARow
                        + " trials in a row, so these run again elsewhere: " + block.unexplained);
                block.unexplained.forEach(trial -> retries.add(trial, block));
                takeBack(block, Event.Cause.BLOCK_SUSPECT);
                any = true;
            }
        }
        return any;
    }

    /** Takes back failures that an earlier launch had no time to try elsewhere. */
    void reopen(List<Integer> trials) {
        if (!trials.isEmpty()) {
            context.warn("these trials failed in a row on one block, and the job stopped before another could try them,"
                    + " so they run again: " + trials);
            trials.forEach(trial -> takeBack(trial, Event.Cause.BLOCK_SUSPECT));
        }
    }

    /**
     * Whether the block should wait for the running trials, which may show whose fault its failures are. Otherwise a
     * block that fails at once would draw all of the budget's points while one long trial runs.
     */
    boolean awaitsVerdict(BlockState block) {
        if (block.failuresInARow < MOST_UNSETTLED) {
            return false;
        }
        List<ActiveAttempt> running = blocks.stream()
                .flatMap(other -> Stream.ofNullable(other.run))
                .filter(run -> run.attached)
                .toList();
        long onTrial = running.stream().filter(run -> block.equals(run.suspect)).count();
        return !running.isEmpty() && block.unexplained.size() + retries.failedOn(block) + onTrial >= MOST_UNSETTLED;
    }

    /** A trial that failed on a suspicious block waits for a good one, while there is any. */
    boolean mayRun(RetryQueue.Entry entry, BlockState block) {
        return entry.suspect() == null || isWitness(block) || !hasWitness();
    }

    /**
     * Whether so much has failed, everywhere, with no success in this launch, that the sweep itself must be at fault.
     * Trials that were refunded before may simply be bad points, so they do not count. A sweep that has run out of
     * budget or points with no result at all is hopeless however few its failures.
     */
    boolean isHopeless(boolean nothingLeft) {
        if (nothingLeft && context.state().best() == null) {
            return !anySuccess && failures > 0;
        }
        return !anySuccess
                && failures - refunded >= Math.max(FAILURES_BEFORE_GIVING_UP, blocks.size())
                && blocks.stream().allMatch(block -> block.failuresInARow > 0 || !block.usable());
    }

    /** Gives back the budget of this launch's failures. */
    void refund() {
        blocks.forEach(block -> takeBack(block, Event.Cause.REFUNDED));
    }

    private boolean hasWitness() {
        return anySuccess && blocks.stream().anyMatch(FailureAttribution::isWitness);
    }

    private static boolean isWitness(BlockState block) {
        return block.usable() && block.hasSucceeded && block.failuresInARow < SUSPICIOUS;
    }

    private void takeBack(BlockState block, Event.Cause cause) {
        block.unexplained.forEach(trial -> takeBack(trial, cause));
        block.unexplained.clear();
    }

    private void takeBack(int id, Event.Cause cause) {
        TrialRecord trial = context.state().trial(id);
        context.journal(
                new Event.Interrupted(context.now(), id, cause, String.valueOf(trial.error()), trial.seconds()));
    }
}
