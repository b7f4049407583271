package org.blocktune.worker;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.blocktune.worker.runner.AttemptContext;
import org.blocktune.worker.runner.StepValue;

/** The {@link Trial} that an objective is given. {@code recorded} is guarded by this object's lock. */
record RunningTrial(
        AttemptContext context,
        Params params,
        Params args,
        Path sweepFolder,
        List<String> gpus,
        TrialBlock block,
        Map<String, Double> recorded)
        implements Trial {
    RunningTrial(AttemptContext context, Params args, Path sweepFolder, List<String> gpus, TrialBlock block) {
        this(
                context,
                Params.of(context.attempt().params()),
                args,
                sweepFolder,
                List.copyOf(gpus),
                block,
                new LinkedHashMap<>());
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
    public void report(long step, double value) {
        Map<String, Double> metrics = metrics();
        context.report(new StepValue(0, (double) step, value, () -> false, () -> metrics))
                .join();
        block.checkStopped();
    }

    @Override
    public synchronized void record(String name, double value) {
        if (Double.isFinite(value)) {
            recorded.put(Objects.requireNonNull(name, "a metric's name"), value);
        }
    }

    synchronized Map<String, Double> metrics() {
        return new LinkedHashMap<>(recorded);
    }
}
