package org.blocktune.cli.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.blocktune.model.sweep.Launch;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;

/** Time with the launches laid end to end. On a calendar, a day's wait in the queue would dwarf an hour of work. */
final class RunningTime {
    private final List<Stretch> stretches = new ArrayList<>();
    private final NavigableMap<Long, Stretch> byStart = new TreeMap<>();

    /**
     * A launch.
     *
     * @param pause the seconds since the end of the launch before
     */
    record Stretch(double start, double seconds, int blocks, double pause) {}

    /** An attempt. */
    record Span(int block, double start, double seconds) {}

    /** {@code now} is 0, or the time up to which the last launch has run. */
    RunningTime(List<Launch> launches, long now) {
        double start = 0;
        double ended = Double.POSITIVE_INFINITY;
        for (Launch launch : launches) {
            boolean last = stretches.size() == launches.size() - 1;
            double seconds = Math.max(launch.seconds(), last ? (now - launch.started()) / 1e3 : 0);
            Stretch stretch = new Stretch(start, seconds, launch.blocks(), Math.max(0, launch.started() / 1e3 - ended));
            stretches.add(stretch);
            byStart.put(launch.started(), stretch);
            start += seconds;
            ended = launch.started() / 1e3 + seconds;
        }
    }

    List<Stretch> stretches() {
        return stretches;
    }

    /** A trial's latest attempt. One that has no end lasts as long as its launch. */
    Span span(TrialRecord trial) {
        boolean open = trial.state() == TrialState.RUNNING;
        return span(new TrialRecord.Span(trial.block(), trial.started(), open ? Double.NaN : trial.seconds()));
    }

    Span span(TrialRecord.Span attempt) {
        Map.Entry<Long, Stretch> launch = byStart.floorEntry(attempt.started());
        double offset = launch == null ? 0 : (attempt.started() - launch.getKey()) / 1e3;
        double rest = launch == null ? 0 : Math.max(0, launch.getValue().seconds() - offset);
        return new Span(
                attempt.block(),
                rounded(launch == null ? 0 : launch.getValue().start() + offset),
                rounded(Double.isNaN(attempt.seconds()) ? rest : attempt.seconds()));
    }

    private static double rounded(double seconds) {
        return Math.round(seconds * 1e4) / 1e4;
    }
}
