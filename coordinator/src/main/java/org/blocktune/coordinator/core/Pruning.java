package org.blocktune.coordinator.core;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.blocktune.model.attempt.CurveShape;
import org.blocktune.model.attempt.Step;
import org.blocktune.model.attempt.StepReport;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.optimizer.Pruner;
import org.jspecify.annotations.Nullable;

/**
 * Decides which reports the pruner judges, and when. A step is judged on its last value, against values of the same
 * series. Its first value counts as its last only once other trials have shown that their steps have one value.
 */
final class Pruning {
    private final @Nullable Supplier<Pruner> factory;
    private final SweepState sweepState;
    private final Map<Integer, Series> bySeries = new HashMap<>();
    /** A lower series prunes nothing, since a better measure of the trial is to come. */
    private int preferred;

    private final class Series {
        private final @Nullable Pruner pruner = factory == null ? null : factory.get();
        private boolean severalPerStep;
        /** The furthest step that has ended with one value. */
        private double singleUpTo = Double.NEGATIVE_INFINITY;
        /** The furthest step at which a trial has completed. Pruning there would save nothing, and cost a whole result. */
        private double finalStep = Double.NEGATIVE_INFINITY;

        boolean stops(int trial, Step step) {
            return pruner != null && pruner.shouldPrune(trial, step.step(), step.valueOrNan());
        }

        void replay(TrialRecord trial) {
            List<Step> steps = trial.steps();
            steps.forEach(step -> stops(trial.id(), step));
            double last = steps.get(steps.size() - 1).step();
            finalStep = trial.state() == TrialState.COMPLETE ? Math.max(finalStep, last) : finalStep;
            if (trial.shape() != null) {
                severalPerStep |= trial.shape().severalPerStep();
                singleUpTo = trial.value() != null ? Math.max(singleUpTo, last) : singleUpTo;
            }
        }
    }

    /** Goes on from the steps that the ledger holds. {@code factory} is null where there is no pruning. */
    Pruning(@Nullable Supplier<Pruner> factory, SweepState sweepState) {
        this.factory = factory;
        this.sweepState = sweepState;
        sweepState.trials().forEach(this::prefer);
        sweepState.told().stream()
                .filter(trial -> trial.state() == TrialState.COMPLETE)
                .forEach(this::prefer);
    }

    /** Learns from a report how the output is laid out. Call it for each, before {@link #isFinal}. */
    void observe(StepReport report) {
        Series series = series(report.series());
        preferred = Math.max(preferred, report.series());
        series.severalPerStep |= report.kind() == StepReport.Kind.LAST;
        if (report.kind() == StepReport.Kind.ONLY) {
            series.singleUpTo = Math.max(series.singleUpTo, report.step().step());
        }
    }

    /** Whether the report has its step's last value, and so may be judged. One that does not may come to later. */
    boolean isFinal(StepReport report) {
        return report.kind() != StepReport.Kind.FIRST
                || (!isEarlyValue(report) && report.step().step() <= series(report.series()).singleUpTo);
    }

    /** Whether the report is known to have the first of its step's several values. */
    boolean isEarlyValue(StepReport report) {
        return report.kind() == StepReport.Kind.FIRST && series(report.series()).severalPerStep;
    }

    /** Judges a final report. */
    boolean stops(int trial, StepReport report) {
        Series series = series(report.series());
        return series.stops(trial, report.step())
                && report.series() >= preferred
                && report.step().step() != series.finalStep;
    }

    /** Takes note of a trial that has completed, with all its steps in the ledger. */
    void completed(TrialRecord trial) {
        prefer(trial);
        bySeries.forEach((number, series) -> {
            if (isIn(trial, number)) {
                series.replay(trial);
            }
        });
    }

    private void prefer(TrialRecord trial) {
        CurveShape shape = trial.shape();
        if (shape != null) {
            preferred = trial.state() == TrialState.COMPLETE ? shape.series() : Math.max(preferred, shape.series());
        }
    }

    private Series series(int number) {
        return bySeries.computeIfAbsent(number, key -> {
            Series series = new Series();
            sweepState.trials().stream().filter(trial -> isIn(trial, number)).forEach(series::replay);
            return series;
        });
    }

    /** Steps that were stored with no shape count in every series. */
    private static boolean isIn(TrialRecord trial, int series) {
        return !trial.steps().isEmpty()
                && (trial.shape() == null || trial.shape().series() == series);
    }
}
