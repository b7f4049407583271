package org.blocktune.examples.scheduling;

import java.util.Map;
import java.util.TreeMap;
import org.blocktune.examples.scheduling.Instance.Job;
import org.blocktune.examples.scheduling.Instance.Task;

/** Judges start times against the instance as it was given. It shares no code with the scheduler, on purpose. */
final class Checker {
    private Checker() {}

    /**
     * The time at which the last task ends.
     *
     * @param starts a time for each task, job after job
     * @throws IllegalStateException if the schedule breaks a rule
     */
    static long makespan(Instance instance, int[] starts) {
        int tasks = instance.jobs().stream().mapToInt(job -> job.tasks().size()).sum();
        if (starts.length != tasks) {
            throw new IllegalStateException(starts.length + " start times for " + tasks + " tasks");
        }
        TreeMap<Long, Long> changesInUse = new TreeMap<>();
        int first = 0;
        for (Job job : instance.jobs()) {
            for (int index = 0; index < job.tasks().size(); index++) {
                Task task = job.tasks().get(index);
                long start = starts[first + index];
                if (start < 0) {
                    throw new IllegalStateException("task " + (first + index) + " starts before time 0");
                }
                for (int earlier : task.after()) {
                    if (start - job.tasks().get(earlier).duration() < starts[first + earlier]) {
                        throw new IllegalStateException(
                                "task " + (first + index) + " starts before task " + (first + earlier) + " ends");
                    }
                }
                changesInUse.merge(start, (long) task.demand(), Long::sum);
                changesInUse.merge(start + task.duration(), (long) -task.demand(), Long::sum);
            }
            first += job.tasks().size();
        }
        long inUse = 0;
        for (Map.Entry<Long, Long> change : changesInUse.entrySet()) {
            inUse += change.getValue();
            if (inUse > instance.capacity()) {
                throw new IllegalStateException(
                        inUse + " of " + instance.capacity() + " is in use at time " + change.getKey());
            }
        }
        return changesInUse.lastKey();
    }
}
