package org.blocktune.coordinator.scheduler;

import java.util.List;
import org.blocktune.model.attempt.CurveShape;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.model.sweep.TrialRecord;

/** Warns, at a launch's first complete trial, of what the sweep file asks for and no trial has given. */
final class ReportingWarnings {
    private final StepContext context;
    private final SweepSettings settings;
    private final boolean prunes;
    private boolean hasCompleted;

    ReportingWarnings(StepContext context, SweepSettings settings, boolean prunes) {
        this.context = context;
        this.settings = settings;
        this.prunes = prunes;
    }

    void completed(TrialRecord trial) {
        if (!hasCompleted) {
            hasCompleted = true;
            checkRecorded(trial);
            if (prunes) {
                checkSteps(trial);
            }
        }
    }

    private void checkRecorded(TrialRecord completed) {
        List<String> missing = settings.recorded().stream()
                .filter(name -> context.state().trials().stream()
                        .noneMatch(trial -> trial.result().metrics().containsKey(name)))
                .toList();
        if (missing.isEmpty()) {
            return;
        }
        String fix = settings.command() == null
                ? "Call trial.record with that name in Java"
                : readsFiles() ? "Write it to a file that objective.read names, or print it" : "Print it as name=value";
        context.warn("trial " + completed.id() + " gave no " + String.join(" and no ", missing)
                + ", which `record` names. " + fix + ", or correct the name."
                + (completed.metrics().isEmpty()
                        ? ""
                        : " It gave " + String.join(", ", completed.metrics().keySet()) + "."));
    }

    private void checkSteps(TrialRecord completed) {
        CurveShape shape = completed.curve().shape();
        if (context.state().trials().stream().allMatch(trial -> trial.steps().isEmpty())) {
            context.warn("pruning is on, but trial " + completed.id()
                    + " reported no step of " + settings.metric() + ", and such a trial cannot be pruned. "
                    + (readsFiles()
                            ? "Write the metric as training goes on, with `epoch` or `step` (or the name in"
                                    + " objective.step) beside it."
                            : "Print `step` or `epoch` (or the name in objective.step) on the metric's line, or call"
                                    + " blocktune.report with that name in Python, or trial.report in Java."));
        } else if (readsFiles() && completed.steps().size() == 1 && shape != null && shape.severalPerStep()) {
            context.warn("pruning is on, but all the values of trial " + completed.id() + " have one epoch or step, so"
                    + " such a trial cannot be pruned. Name a finer counter in objective.step, such as `step`.");
        }
    }

    private boolean readsFiles() {
        return settings.command() != null
                && !settings.command().reading().files().isEmpty();
    }
}
