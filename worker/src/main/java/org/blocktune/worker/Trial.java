package org.blocktune.worker;

import java.nio.file.Path;
import java.util.List;

/** One trial, as one rank of its block sees it. */
public interface Trial {
    /** The trial's number in its sweep, from 0. */
    int id();

    /** 1 at first, and one more each time the trial runs again after an interruption. */
    int attempt();

    /** From the sweep's seed and the trial's id: the same on every rank, and in every attempt. With {@code repeats}, every point gets the same seeds. */
    long seed();

    /** Which of its point's {@code repeats} the trial is, from 0, so it can choose a fold. */
    default int repeat() {
        return 0;
    }

    /** The trial's own folder, which exists, and still holds what earlier attempts wrote. */
    Path directory();

    /** The sweep file's folder, which a relative path in {@link #args} should be resolved against. */
    Path sweepFolder();

    /** The values to try. */
    Params params();

    /** The sweep file's {@code objective.args}. */
    Params args();

    /** The ids of this rank's GPUs. */
    List<String> gpus();

    Block block();

    /**
     * Gives an intermediate value; only the leader's is kept. Throws {@link TrialStoppedException} if the trial is
     * pruned or stopped. The other ranks get that from their next report or collective, and are interrupted.
     */
    void report(long step, double value);

    /**
     * Keeps another metric in the history: the leader's last finite value under that name. If the sweep's {@code metrics}
     * or {@code constraints} name it, the trial fails unless the very last value is finite.
     */
    void record(String name, double value);
}
