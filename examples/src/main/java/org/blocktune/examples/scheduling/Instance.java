package org.blocktune.examples.scheduling;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;

/** A problem to solve: jobs whose running tasks may together demand no more than {@code capacity} of one resource. */
record Instance(int capacity, List<Job> jobs) {
    /** A DAG. A task may wait only for tasks that come before it in the list, so there is no cycle. */
    record Job(List<Task> tasks) {}

    /** {@code after} holds the indices in the job, from 0, of the tasks that must end before this one starts. */
    record Task(
            int duration,
            int demand,
            @JsonSetter(nulls = Nulls.AS_EMPTY) List<Integer> after) {}

    Instance {
        if (capacity < 1) {
            throw new IllegalArgumentException("capacity is " + capacity + ", but must be at least 1");
        }
        long total = 0;
        for (int j = 0; j < jobs.size(); j++) {
            List<Task> tasks = jobs.get(j).tasks();
            for (int t = 0; t < tasks.size(); t++) {
                check(tasks.get(t), j, t, capacity);
                total += tasks.get(t).duration();
            }
        }
        if (total == 0) {
            throw new IllegalArgumentException("an instance has no task");
        }
        if (total >= Integer.MAX_VALUE) {
            throw new IllegalArgumentException("the durations add up to " + total + "; use a longer unit of time");
        }
    }

    private static void check(Task task, int job, int index, int capacity) {
        String name = "job " + job + ", task " + index;
        if (task.duration() < 1) {
            throw new IllegalArgumentException(name + " has a duration of " + task.duration() + "; the least is 1");
        }
        if (task.demand() < 0 || task.demand() > capacity) {
            throw new IllegalArgumentException(
                    name + " demands " + task.demand() + ", which is not from 0 to the capacity, " + capacity);
        }
        for (int earlier : task.after()) {
            if (earlier < 0 || earlier >= index) {
                throw new IllegalArgumentException(
                        name + " comes after task " + earlier + ", which does not stand before it in its job");
            }
        }
    }
}
