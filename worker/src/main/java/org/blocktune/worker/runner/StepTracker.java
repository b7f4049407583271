package org.blocktune.worker.runner;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.blocktune.model.attempt.CurveShape;
import org.blocktune.model.attempt.Step;
import org.blocktune.model.attempt.StepReport;
import org.blocktune.model.attempt.StepReport.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Turns a trial's values into reports: one at a step's first value, and one when the step is over. They are thinned, so
 * that a chatty trial cannot swell the journal. The first 200 steps all go; after that, one for each 1% of growth in
 * their count.
 */
public final class StepTracker {
    private static final int DENSE = 200;

    private final Consumer<StepReport> send;
    private final List<Step> sent = new ArrayList<>();
    private @Nullable CurveShape shape;
    private @Nullable StepValue latest;
    private long steps;
    private long stepsAtLastSend;
    private boolean several;
    private boolean ended;

    public StepTracker(Consumer<StepReport> send) {
        this.send = send;
    }

    public void add(StepValue value) {
        if (latest != null && latest.series() != value.series()) {
            sent.clear();
            steps = 0;
        } else if (latest != null && latest.step() == value.step()) {
            latest = value;
            several = true;
            ended = false;
            return;
        } else {
            endStep();
        }
        latest = value;
        several = false;
        ended = false;
        if (++steps <= DENSE || steps * 100 >= stepsAtLastSend * 101) {
            stepsAtLastSend = steps;
            several = value.partial().getAsBoolean();
            boolean knownSeveral = shape != null && shape.series() == value.series() && shape.severalPerStep();
            if (!several && !knownSeveral) {
                pass(report(value, Kind.FIRST));
            }
        }
    }

    public void endStep() {
        if (latest != null && !ended && steps == stepsAtLastSend) {
            ended = true;
            pass(closing(latest));
        }
    }

    /** Ends the curve, and gives its last step if that is yet to be sent. One that was cut short among its values is dropped. */
    public Optional<StepReport> finish(boolean complete) {
        if (latest == null || ended || (several && !complete)) {
            return Optional.empty();
        }
        ended = true;
        StepReport last = complete ? closing(latest) : report(latest, Kind.FIRST);
        keep(last);
        return Optional.of(last);
    }

    /** The steps that were reported, each with its latest value. */
    public List<Step> steps() {
        return List.copyOf(sent);
    }

    public @Nullable CurveShape shape() {
        return shape;
    }

    private StepReport closing(StepValue value) {
        return report(value, several ? Kind.LAST : Kind.ONLY);
    }

    private static StepReport report(StepValue value, Kind kind) {
        return new StepReport(
                Step.of(value.step(), value.value()),
                kind,
                value.series(),
                value.metrics().get());
    }

    private void pass(StepReport report) {
        keep(report);
        send.accept(report);
    }

    private void keep(StepReport report) {
        if (!sent.isEmpty() && sent.get(sent.size() - 1).step() == report.step().step()) {
            sent.remove(sent.size() - 1);
        }
        sent.add(report.step());
        shape = CurveShape.after(shape, report);
    }
}
