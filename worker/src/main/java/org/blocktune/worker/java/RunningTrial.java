package org.blocktune.worker.java;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.blocktune.worker.Block;
import org.blocktune.worker.Params;
import org.blocktune.worker.Trial;
import org.blocktune.worker.runner.Context;
import org.blocktune.worker.runner.StepValue;

/** The {@link Trial} that an objective is given. */
final class RunningTrial implements Trial {
    private final Context context;
    private final Params params;
    private final Params args;
    private final List<String> gpus;
    private final Path sweepFolder;
    private final TrialBlock block;
    private final Map<String, Double> metrics = new LinkedHashMap<>();

    RunningTrial(Context context, Params args, Path sweepFolder, List<String> gpus, TrialBlock block) {
        this.sweepFolder = sweepFolder;
        this.context = context;
        this.params = Params.of(context.attempt().params());
        this.args = args;
        this.gpus = List.copyOf(gpus);
        this.block = block;
    }

    @Override
    public int id() {
        return context.attempt().trial();
    }

    @Override
    public int attempt() {
        return context.attempt().number();
    }

    @Override
    public long seed() {
        return context.attempt().seed();
    }

    @Override
    public Path directory() {
        return context.directory();
    }

    @Override
    public Path sweepFolder() {
        return sweepFolder;
    }

    @Override
    public Params params() {
        return params;
    }

    @Override
    public Params args() {
        return args;
    }

    @Override
    public List<String> gpus() {
        return gpus;
    }

    @Override
    public Block block() {
        return block;
    }

    @Override
    public void report(long step, double value) {
        Map<String, Double> recorded = metrics();
        context.report(new StepValue(0, (double) step, value, () -> false, () -> recorded))
                .join();
        checkStopped();
    }

    @Override
    public synchronized void record(String name, double value) {
        if (Double.isFinite(value)) {
            metrics.put(Objects.requireNonNull(name, "a metric's name"), value);
        }
    }

    synchronized Map<String, Double> metrics() {
        return new LinkedHashMap<>(metrics);
    }

    void checkStopped() {
        block.checkStopped();
    }
}
