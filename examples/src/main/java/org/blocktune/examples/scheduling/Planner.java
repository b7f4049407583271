package org.blocktune.examples.scheduling;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.blocktune.examples.network.Checkpoint;

/** Schedules an instance: a beam search draws edges from the policy, and the heuristic schedules each graph. */
record Planner(Policy policy, Heuristic heuristic, BeamSearch search) {
    /** The file's name in a trial's directory. */
    static final String FILE = "best.policy";

    /** The file holds an index into this list. */
    private static final List<Heuristic> HEURISTICS = List.of(Heuristic.SHORTEST_FIRST, Heuristic.CRITICAL_PATH);

    static Planner read(Path file) throws IOException {
        double[] shape = Checkpoint.read(file).get(0);
        Policy policy = new Policy((int) shape[0], (int) shape[1], 0);
        Checkpoint.restore(file, shape, policy.weights());
        policy.load();
        return new Planner(
                policy, HEURISTICS.get((int) shape[2]), new BeamSearch((int) shape[3], (int) shape[4], (int) shape[5]));
    }

    void save(Path file) throws IOException {
        double[] shape = {
            policy.hidden(),
            policy.rounds(),
            HEURISTICS.indexOf(heuristic),
            search.width(),
            search.draws(),
            search.depth()
        };
        Checkpoint.save(file, shape, policy.weights());
    }

    /** The same search, with a new policy of the same shape. */
    Planner untrained(long seed) {
        return new Planner(new Policy(policy.hidden(), policy.rounds(), seed), heuristic, search);
    }

    /** The heuristic's own schedule. */
    TaskSchedule start(Instance instance) {
        return TaskSchedule.of(Dag.of(instance), heuristic);
    }

    /** A start time for each task, job after job. */
    int[] plan(Instance instance, long seed) {
        return search.improve(start(instance), policy, seed).starts();
    }

    /**
     * By how many percent the plan is shorter than that of the heuristic that is better on this instance. Every
     * makespan is the checker's.
     */
    double gain(Instance instance, long seed) {
        long baseline = HEURISTICS.stream()
                .mapToLong(each -> Checker.makespan(
                        instance, TaskSchedule.of(Dag.of(instance), each).starts()))
                .min()
                .orElseThrow();
        return 100.0 * (baseline - Checker.makespan(instance, plan(instance, seed))) / baseline;
    }
}
