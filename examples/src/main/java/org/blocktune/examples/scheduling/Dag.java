package org.blocktune.examples.scheduling;

import java.util.Arrays;
import java.util.List;
import org.blocktune.examples.scheduling.Instance.Job;
import org.blocktune.examples.scheduling.Instance.Task;

/** An instance's tasks as one graph, numbered job after job. Graphs share their arrays, so change none. */
record Dag(int capacity, int[] durations, int[] demands, int[][] successors) {
    static Dag of(Instance instance) {
        List<Task> tasks =
                instance.jobs().stream().flatMap(job -> job.tasks().stream()).toList();
        int[][] successors = new int[tasks.size()][0];
        int first = 0;
        for (Job job : instance.jobs()) {
            for (int task = first; task < first + job.tasks().size(); task++) {
                for (int earlier : tasks.get(task).after()) {
                    link(successors, first + earlier, task);
                }
            }
            first += job.tasks().size();
        }
        return new Dag(
                instance.capacity(),
                tasks.stream().mapToInt(Task::duration).toArray(),
                tasks.stream().mapToInt(Task::demand).toArray(),
                successors);
    }

    int size() {
        return durations.length;
    }

    /** This graph and one more edge, which must not close a cycle: see {@link TaskSchedule#mayPrecede}. */
    Dag with(Edge edge) {
        int[][] more = successors.clone();
        link(more, edge.from(), edge.to());
        return new Dag(capacity, durations, demands, more);
    }

    /** For each task, the length of the longest path that starts with it. */
    int[] tails() {
        int[] tails = new int[size()];
        for (int task = size() - 1; task >= 0; task--) {
            tail(task, tails);
        }
        return tails;
    }

    private int tail(int task, int[] known) {
        if (known[task] == 0) {
            int longest = 0;
            for (int next : successors[task]) {
                longest = Math.max(longest, tail(next, known));
            }
            known[task] = durations[task] + longest;
        }
        return known[task];
    }

    private static void link(int[][] successors, int from, int to) {
        int[] longer = Arrays.copyOf(successors[from], successors[from].length + 1);
        longer[longer.length - 1] = to;
        successors[from] = longer;
    }
}
