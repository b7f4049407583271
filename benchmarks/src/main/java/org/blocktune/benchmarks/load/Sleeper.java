package org.blocktune.benchmarks.load;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.SplittableRandom;
import org.blocktune.benchmarks.search.ClassicProblems;
import org.blocktune.worker.Objective;
import org.blocktune.worker.Params;
import org.blocktune.worker.Trial;

/** Ackley's function, and a sleep of {@code least} to {@code most} seconds for each of its {@code steps}. It records its own clock, in seconds. Trials
 * before {@code from_trial} are empty. With {@code average}, it times the block's average of that many doubles instead. */
public final class Sleeper implements Objective {
    private static final int AVERAGES = 100;

    @Override
    public double evaluate(Trial trial) throws InterruptedException {
        Params args = trial.args();
        if (args.integer("average", 0) > 0) {
            return millisToAverage(trial, args.integer("average"));
        } else if (trial.id() < args.integer("from_trial", 0)) {
            return trial.params().real("x0");
        }
        trial.record("began", clock());
        double value = ackley(trial.params().asMap());
        long millis =
                Math.round(1e3 * new SplittableRandom(trial.seed()).nextDouble(args.real("least"), args.real("most")));
        int steps = args.integer("steps", 1);
        for (int step = 1; step <= steps; step++) {
            if (trial.block().isLeader()) {
                Thread.sleep(millis);
            }
            trial.block().barrier();
            trial.record("ended", clock());
            if (step < steps) {
                trial.report(step, value + steps - step);
            }
        }
        return value;
    }

    private static double millisToAverage(Trial trial, int doubles) {
        double[] values = new double[doubles];
        trial.block().average(values);
        long began = System.nanoTime();
        for (int round = 0; round < AVERAGES; round++) {
            trial.block().average(values);
        }
        return (System.nanoTime() - began) / 1e6 / AVERAGES;
    }

    static double ackley(Map<String, Object> params) {
        return ClassicProblems.ackley(params.values().stream()
                .mapToDouble(value -> ((Number) value).doubleValue())
                .toArray());
    }

    private static double clock() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()) / 1e6;
    }
}
