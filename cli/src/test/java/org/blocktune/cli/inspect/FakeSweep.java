package org.blocktune.cli.inspect;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.blocktune.cli.sweepfile.SweepFile;
import org.blocktune.coordinator.Sweep;
import org.blocktune.model.Json;
import org.blocktune.model.SweepLayout;
import org.blocktune.model.attempt.Readout;
import org.blocktune.model.attempt.Step;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.Launch;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.model.sweep.Usage;
import org.blocktune.optimizer.space.Point;
import org.blocktune.storage.OpenedSweep;
import org.blocktune.storage.history.HistoryJson;

/** A sweep's history, made up without running it. Trial i takes 1 s from second i, on block i % 4 and host node(i % 4). */
public final class FakeSweep {
    public static final long START = 1_767_225_600_000L;
    public static final String HOSTILE = "</script><img src=x onerror=\"document.title='run'\"><!--${data}";

    private final SweepFile file;
    private final List<TrialRecord> trials = new ArrayList<>();
    private StopReason reason = StopReason.BUDGET;
    private List<Launch> launches;
    private Random random = new Random(0);

    /** From a sweep file in JSON, where {@code '} stands for {@code "} and HOSTILE for that text. */
    public FakeSweep(String document) {
        try {
            String json = document.replace('\'', '"').replace("HOSTILE", Json.MAPPER.writeValueAsString(HOSTILE));
            file = SweepFile.stored((ObjectNode) Json.MAPPER.readTree(json), Path.of("/"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Parameters x, y and z, each from 0 to 1. */
    public static FakeSweep cube(String otherKeys) {
        String real = "{'type': 'real', 'low': 0, 'high': 1}";
        return new FakeSweep(
                "{'trials': 100, 'space': {'x': %s, 'y': %s, 'z': %s} %s}".formatted(real, real, real, otherKeys));
    }

    public Sweep sweep() {
        return file.sweep();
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
                file.space().normalize(params).values(),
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
                TrialRecord.seedOf(sweep().seed(), id),
                Readout.UNKNOWN,
                null));
        return this;
    }

    public int size() {
        return trials.size();
    }

    public History history() {
        Sweep sweep = sweep();
        return new History(
                sweep.label(),
                sweep.metric(),
                sweep.goal(),
                sweep.parameters(),
                reason,
                List.copyOf(trials),
                trials.stream()
                        .filter(trial -> trial.state() == TrialState.COMPLETE)
                        .map(trial -> List.of(trial.id()))
                        .toList(),
                launches == null ? List.of(new Launch(START, size(), 4, reason)) : launches,
                new Usage(size(), size(), 0, 0.25),
                sweep.document(),
                sweep.folder().toString(),
                null);
    }

    public SweepView survey(OpenedSweep.Liveness liveness) {
        return SweepView.of(new OpenedSweep(history(), liveness, null));
    }

    public SweepView survey() {
        return survey(OpenedSweep.Liveness.ENDED);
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
        return file.space().point(parameter -> parameter.quantile(source.nextDouble()));
    }
}
