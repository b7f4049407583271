package org.blocktune.worker;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.blocktune.worker.runner.AttemptContext;

/** The {@link Trial} that an objective is given. */
record RunningTrial(
        AttemptContext context,
        Params params,
        Params args,
        Path sweepFolder,
        List<String> gpus,
        TrialBlock block,
        TrialReports reports)
        implements Trial {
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
    public int repeat() {
        return context.attempt().repeat();
    }

    @Override
    public Path directory() {
        reports.keepOnDisk();
        return context.directory();
    }

    @Override
    public void report(long step, double value) {
        reports.report(step, value).join();
        block.checkStopped();
    }

    @Override
    public void record(String name, double value) {
        Objects.requireNonNull(name, "a metric's name");
        // An earlier value must not stand in for a needed metric's last one.
        if (Double.isFinite(value) || context.neededMetrics().contains(name)) {
            reports.record(name, value);
        }
    }
}
