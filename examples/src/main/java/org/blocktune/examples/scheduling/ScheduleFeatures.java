package org.blocktune.examples.scheduling;

import java.util.Arrays;

/**
 * A schedule as the networks read it. Times are in mean durations or in makespans, and demands in capacities, so one
 * policy serves instances of any size and units.
 *
 * @param features a row for each task
 * @param sources for each task, whether an edge may leave it
 */
record ScheduleFeatures(TaskSchedule schedule, double meanDuration, double[][] features, boolean[] sources) {
    static final int TASK_FEATURES = 12;
    static final int EDGE_FEATURES = 5;

    static ScheduleFeatures of(TaskSchedule schedule) {
        Dag dag = schedule.dag();
        double makespan = schedule.makespan();
        double meanDuration = Arrays.stream(dag.durations()).average().orElseThrow();
        int[] tails = dag.tails();
        double[][] features = new double[dag.size()][];
        boolean[] sources = new boolean[dag.size()];
        for (int task = 0; task < dag.size(); task++) {
            int start = schedule.starts()[task];
            int end = schedule.end(task);
            // Resource times time: what all tasks use while this one runs, and after it has ended.
            double usedDuring = 0;
            double usedAfter = 0;
            for (int other = 0; other < dag.size(); other++) {
                int otherStart = schedule.starts()[other];
                int otherEnd = schedule.end(other);
                double demand = dag.demands()[other];
                usedDuring += demand * Math.max(0, Math.min(end, otherEnd) - Math.max(start, otherStart));
                usedAfter += demand * Math.max(0, otherEnd - Math.max(end, otherStart));
                sources[task] = sources[task] || schedule.mayPrecede(task, other);
            }
            double duration = dag.durations()[task] / meanDuration;
            double demand = (double) dag.demands()[task] / dag.capacity();
            double idleDuring = 1 - usedDuring / dag.capacity() / (end - start);
            double idleAfter = (makespan - end - usedAfter / dag.capacity()) / makespan;
            int wait = start - schedule.readyAt()[task];
            // The factors bring each feature's spread to about 1.
            features[task] = new double[] {
                2 * (duration - 1),
                5 * (demand - 0.4),
                3 * (duration * demand - 0.4),
                3 * (start / makespan - 0.5),
                4 * wait / makespan,
                wait == 0 ? 1 : 0,
                8 * (tails[task] - (end - start)) / makespan,
                Math.exp((start + tails[task] - makespan) / meanDuration),
                6 * idleDuring,
                6 * idleDuring * duration,
                12 * idleAfter,
                dag.successors()[task].length / 2.0
            };
        }
        return new ScheduleFeatures(schedule, meanDuration, features, sources);
    }

    int size() {
        return features.length;
    }

    /** Whether no edge can be added, as in a single chain of tasks. */
    boolean isFinal() {
        for (boolean source : sources) {
            if (source) {
                return false;
            }
        }
        return true;
    }

    /** Overwrites {@code row} with the features of an edge between two tasks. */
    void edgeFeatures(int from, int to, double[] row) {
        Dag dag = schedule.dag();
        int lead = schedule.starts()[from] - schedule.starts()[to];
        double together = ((double) dag.demands()[from] + dag.demands()[to]) / dag.capacity();
        row[0] = schedule.readyAt()[from] == schedule.starts()[to] ? 1 : 0;
        row[1] = lead > 0 ? 1 : 0;
        row[2] = 3.0 * lead / schedule.makespan();
        row[3] = meanDuration / (meanDuration + Math.abs(lead));
        row[4] = together > 1 ? 1 : 0;
    }
}
