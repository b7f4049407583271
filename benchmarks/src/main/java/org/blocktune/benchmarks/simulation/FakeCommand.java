package org.blocktune.benchmarks.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.attempt.StepReport;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;
import org.blocktune.model.objective.ObjectiveSpec.Restarts;
import org.blocktune.model.secret.Redactor;
import org.blocktune.worker.output.ContinuedReader;
import org.blocktune.worker.output.EarlierOutput;
import org.blocktune.worker.output.MetricReader;
import org.blocktune.worker.output.OutputLine;
import org.blocktune.worker.output.WantedMetrics;
import org.blocktune.worker.runner.StepTracker;
import org.blocktune.worker.runner.StepValue;

/** One attempt of a script that prints a curve and keeps a checkpoint. The worker's real reader takes its output, with {@code reduce: best}. */
final class FakeCommand implements EarlierOutput, MetricReader.Listener {
    static final int STEPS = 5;
    private static final ReadingRules RULES = new ReadingRules(null, null, true, Restarts.AUTO);

    private final Attempt attempt;
    private final FakeFolder folder;
    private final List<List<OutputLine>> outputs = new ArrayList<>();
    private final List<OutputLine> own = new ArrayList<>();
    private final boolean hadCheckpoint;
    private final Consumer<StepReport> send;
    private final ContinuedReader reader;
    private StepTracker tracker;
    private int step;

    FakeCommand(Attempt attempt, FakeFolder folder, Consumer<StepReport> send) {
        this.attempt = attempt;
        this.folder = folder;
        this.send = send;
        if (!attempt.continues()) {
            folder.outputs.clear();
        }
        // An attempt that is still frozen somewhere adds nothing to the folder from here on.
        folder.outputs.replaceAll(List::copyOf);
        folder.outputs.add(own);
        outputs.addAll(folder.outputs);
        step = folder.checkpoint;
        hadCheckpoint = step > 0;
        tracker = new StepTracker(send);
        reader = new ContinuedReader(new WantedMetrics("loss", false, RULES, List.of()), this, this::newReader);
    }

    /** The trial's value at a step. It is the same in every attempt, and its lowest may be at any step. */
    static double valueAt(Map<String, Object> params, int step) {
        double x = (Double) Objects.requireNonNull(params.get("x"));
        return Math.rint(1e4 * (x + new SplittableRandom(Double.doubleToLongBits(x) + step).nextDouble(0.5))) / 1e4 + 1;
    }

    static double best(Map<String, Object> params) {
        return IntStream.rangeClosed(1, STEPS)
                .mapToDouble(step -> valueAt(params, step))
                .min()
                .orElseThrow();
    }

    int stepsLeft() {
        return STEPS - step;
    }

    void printStep(boolean saveCheckpoint) {
        step++;
        String text = "step=" + step + " loss=" + valueAt(attempt.params(), step);
        OutputLine line = new OutputLine(text, 0, text.length(), false, OutputLine.Ending.NEWLINE, own.size() + 1);
        own.add(line);
        reader.accept(line);
        if (saveCheckpoint && folder.outputs.size() == outputs.size()) {
            folder.checkpoint = step;
        }
    }

    Outcome outcome() {
        return reader.outcome();
    }

    StepTracker tracker() {
        return tracker;
    }

    @Override
    public int attempts() {
        return outputs.size() - 1;
    }

    @Override
    public void read(int index, Consumer<OutputLine> lines) {
        outputs.get(index).forEach(lines);
    }

    @Override
    public boolean firstHoldsSeveral() {
        return false;
    }

    @Override
    public boolean hasFiles() {
        return hadCheckpoint;
    }

    @Override
    public void valueRead(StepValue value, OutputLine line) {
        tracker.add(value);
    }

    @Override
    public void stepEnded() {
        tracker.endStep();
    }

    private MetricReader newReader() {
        tracker = new StepTracker(send);
        return new MetricReader("loss", false, RULES, Redactor.NONE, this);
    }
}
