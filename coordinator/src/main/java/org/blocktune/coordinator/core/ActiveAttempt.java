package org.blocktune.coordinator.core;

import java.util.ArrayList;
import java.util.List;
import org.blocktune.model.attempt.CurveShape;
import org.blocktune.model.attempt.Step;
import org.blocktune.model.attempt.StepReport;
import org.blocktune.transport.message.Message;
import org.jspecify.annotations.Nullable;

/** An attempt that a block was sent, until the block says that it is free of it. */
final class ActiveAttempt {
    final long serial;
    final int trial;
    final long started;
    /** The block that this trial failed on, if this run is to show whose fault that was. */
    final @Nullable BlockState suspect;
    /** Reports that are not in the journal yet. */
    final List<Step> steps = new ArrayList<>();

    int reports;
    boolean hasJournaledSteps;
    /** Of the trial's curve, earlier attempts included. */
    @Nullable
    CurveShape shape;
    /** A step's first value, which is judged if other trials show that it is also the last. */
    @Nullable
    StepReport undecided;
    /** The report at which it was pruned. */
    @Nullable
    StepReport pruned;
    /** False once the trial has ended or been taken back, while the block may still be winding down. */
    boolean attached = true;
    /** Whether its block has just woken, so that a result may be on its way, and the trial should not start again yet. */
    boolean awaited;
    /** A result that a signal from elsewhere caused, held in case the whole job is being stopped. */
    Message.@Nullable Result held;

    long heldUntil;

    ActiveAttempt(long serial, int trial, long started, @Nullable BlockState suspect) {
        this.serial = serial;
        this.trial = trial;
        this.started = started;
        this.suspect = suspect;
    }
}
