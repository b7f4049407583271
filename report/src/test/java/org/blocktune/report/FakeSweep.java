package org.blocktune.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.blocktune.model.SweepLayout;
import org.blocktune.model.attempt.Readout;
import org.blocktune.model.attempt.Step;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.Launch;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.model.sweep.Usage;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.blocktune.storage.OpenedSweep;
import org.blocktune.storage.history.HistoryJson;

/** A sweep's history, made up without running it. Trial i takes 1 s from second i, on block i % 4 and host node(i % 4). */
public final class FakeSweep {
    public static final long START = 1_767_225_600_000L;
    public static final String HOSTILE = "</script><img src=x onerror=\"document.title='run'\"><!--${data}";

    private static final long SEED = 13579;

    private final Space space;
    private String label = "sweep";
    private String metric = "loss";
    private Goal goal = Goal.MINIMIZE;
    private int budget = 100;
    private Duration timeLimit;
    private ObjectNode document;
    private final List<TrialRecord> trials = new ArrayList<>();
    private StopReason reason = StopReason.BUDGET;
    private List<Launch> launches;
    private Random random = new Random(0);

    public FakeSweep(List<? extends Parameter> parameters) {
        space = Space.of(List.<Parameter>copyOf(parameters));
    }

    /** Parameters x, y and z, each from 0 to 1. */
    public static FakeSweep cube() {
        return new FakeSweep(
                Stream.of("x", "y", "z").map(name -> Parameter.real(name, 0, 1)).toList());
    }

    public FakeSweep named(String label, String metric) {
        this.label = label;
        this.metric = metric;
        return this;
    }

    public FakeSweep goal(Goal goal) {
        this.goal = goal;
        return this;
    }

    public FakeSweep budget(int budget) {
        this.budget = budget;
        return this;
    }

    public FakeSweep timeLimit(Duration timeLimit) {
        this.timeLimit = timeLimit;
        return this;
    }

    /** The sweep file that the history holds. */
    public FakeSweep document(ObjectNode document) {
        this.document = document;
        return this;
    }

    public FakeSweep seed(long seed) {
        random = new Random(new Random(seed).nextLong());
        return this;
    }

    public FakeSweep stopped(StopReason why) {
        reason = why;
        return this;
    }

    public FakeSweep launches(Launch... all) {
        launches = List.of(all);
        return this;
    }

    /** Adds trials at random points; NaN fails one. */
    public FakeSweep random(int count, ToDoubleFunction<Point> function) {
        return chosen(count, this::draw, function);
    }

    public FakeSweep chosen(int count, Function<Random, Point> points, ToDoubleFunction<Point> function) {
        for (int i = 0; i < count; i++) {
            Point point = points.apply(random);
            double value = function.applyAsDouble(point);
            if (Double.isNaN(value)) {
                failed(point.values(), "the command exited with status 1");
            } else {
                complete(point.values(), value);
            }
        }
        return this;
    }

    public FakeSweep complete(Map<String, Object> params, double value, Step... steps) {
        return add(TrialState.COMPLETE, params, value, null, steps);
    }

    public FakeSweep failed(Map<String, Object> params, String error) {
        return add(TrialState.FAILED, params, null, error);
    }

    public FakeSweep add(TrialState state, Map<String, Object> params, Double value, String error, Step... steps) {
        int id = trials.size();
        trials.add(new TrialRecord(
                id,
                state,
                space.normalize(params).values(),
                value,
                value == null ? Map.of() : Map.of("test", 2 * value),
                List.of(steps),
                error,
                id % 4,
                List.of(1 + id % 4),
                List.of("node" + id % 4),
                List.of(),
                1,
                START + 1000L * id,
                state == TrialState.RUNNING ? 0 : 1,
                List.of(),
                TrialRecord.seedOf(SEED, id),
                Readout.UNKNOWN,
                null));
        return this;
    }

    public int size() {
        return trials.size();
    }

    public History history() {

        return new History(
                label,
                metric,
                goal,
                space.names(),
                reason,
                List.copyOf(trials),
                trials.stream()
                        .filter(trial -> trial.state() == TrialState.COMPLETE)
                        .map(trial -> List.of(trial.id()))
                        .toList(),
                launches == null ? List.of(new Launch(START, size(), 4, reason)) : launches,
                new Usage(size(), size(), 0, 0.25),
                document,
                "/",
                null);
    }

    public SweepView view(OpenedSweep.Liveness liveness) {
        return SweepView.of(
                new OpenedSweep(history(), liveness, null),
                new SweepPlan(space.parameters(), budget, budget, timeLimit),
                null);
    }

    public SweepView view() {
        return view(OpenedSweep.Liveness.ENDED);
    }

    /** Writes the history file into a folder. */
    public Path write(Path folder) throws IOException {
        Path path = folder.resolve(SweepLayout.historyName("sweep"));
        try (OutputStream out = Files.newOutputStream(path)) {
            HistoryJson.write(history(), out);
        }
        return path;
    }

    private Point draw(Random source) {
        return space.point(parameter -> parameter.quantile(source.nextDouble()));
    }
}
