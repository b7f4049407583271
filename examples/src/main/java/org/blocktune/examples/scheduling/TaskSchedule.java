package org.blocktune.examples.scheduling;

/**
 * A heuristic's schedule of a graph. It is also the state that the policy sees.
 *
 * @param readyAt for each task, when its last predecessor ends
 */
record TaskSchedule(Dag dag, Heuristic heuristic, int[] readyAt, int[] starts, int makespan) {
    /** List scheduling: whenever a task ends, start each ready task that fits, in order of priority. */
    static TaskSchedule of(Dag dag, Heuristic heuristic) {
        int size = dag.size();
        int[] priorities = heuristic.priorities(dag);
        int[] waitsFor = new int[size];
        for (int[] successors : dag.successors()) {
            for (int next : successors) {
                waitsFor[next]++;
            }
        }
        int[] ready = new int[size];
        int readyCount = 0;
        for (int task = 0; task < size; task++) {
            if (waitsFor[task] == 0) {
                insert(task, ready, readyCount++, priorities);
            }
        }
        int[] readyAt = new int[size];
        int[] starts = new int[size];
        int[] running = new int[size];
        int runningCount = 0;
        int free = dag.capacity();
        int now = 0;
        while (readyCount + runningCount > 0) {
            int kept = 0;
            for (int i = 0; i < readyCount; i++) {
                int task = ready[i];
                if (dag.demands()[task] <= free) {
                    free -= dag.demands()[task];
                    starts[task] = now;
                    running[runningCount++] = task;
                } else {
                    ready[kept++] = task;
                }
            }
            readyCount = kept;

            now = Integer.MAX_VALUE;
            for (int i = 0; i < runningCount; i++) {
                now = Math.min(now, starts[running[i]] + dag.durations()[running[i]]);
            }
            for (int i = runningCount - 1; i >= 0; i--) {
                int task = running[i];
                if (starts[task] + dag.durations()[task] == now) {
                    running[i] = running[--runningCount];
                    free += dag.demands()[task];
                    for (int next : dag.successors()[task]) {
                        if (--waitsFor[next] == 0) {
                            readyAt[next] = now;
                            insert(next, ready, readyCount++, priorities);
                        }
                    }
                }
            }
        }
        return new TaskSchedule(dag, heuristic, readyAt, starts, now);
    }

    int end(int task) {
        return starts[task] + dag.durations()[task];
    }

    /**
     * Whether the policy may add this edge: {@code to} started while {@code from} was waiting for the resource or
     * running, so the two competed, and the edge changes the schedule. It never closes a cycle: if a path led from
     * {@code to} to {@code from}, then {@code from} would not have been ready when {@code to} started.
     */
    boolean mayPrecede(int from, int to) {
        return from != to && readyAt[from] <= starts[to] && starts[to] < end(from);
    }

    /** The heuristic's schedule once the edge is added. */
    TaskSchedule with(Edge edge) {
        if (!mayPrecede(edge.from(), edge.to())) {
            throw new IllegalArgumentException(edge + " joins tasks that do not compete");
        }
        return of(dag.with(edge), heuristic);
    }

    private static void insert(int task, int[] sorted, int count, int[] priorities) {
        int index = count;
        while (index > 0 && priorities[sorted[index - 1]] < priorities[task]) {
            sorted[index] = sorted[index - 1];
            index--;
        }
        sorted[index] = task;
    }
}
