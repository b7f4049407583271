package org.blocktune.worker;

import java.util.List;
import java.util.Optional;

/**
 * The ranks that run a trial together. Every rank must call the same collectives in the same order, from one thread at
 * a time. Each throws {@link TrialStoppedException} if the trial is stopped, so one rank's failure never hangs the rest.
 */
public interface Block {
    /** This rank's place in the block, from 0. */
    int rank();

    int size();

    default boolean isLeader() {
        return rank() == 0;
    }

    /** Replaces each element with its sum over the ranks. The arrays must be of one length. */
    void sum(double[] values);

    /** Replaces each element with its mean over the ranks. */
    default void average(double[] values) {
        sum(values);
        int size = size();
        for (int i = 0; i < values.length; i++) {
            values[i] /= size;
        }
    }

    /** Overwrites the array with the leader's, which must be as long. */
    void broadcast(double[] values);

    /** Gives the leader every rank's array, in rank order, and the others an empty list. Lengths may differ. */
    List<double[]> gather(double[] values);

    /** Sends to the rank {@code to}, and returns what the rank {@code from} sent here, of any length. */
    double[] sendReceive(double[] values, int to, int from);

    /** Returns once every rank has called it. */
    void barrier();

    /** Whether {@link #unwrap} gives MPI, as on Open MPI's Java bindings. Ask before naming an {@code mpi.*} class, which may be absent. */
    boolean usesMpi();

    /** The block's own communicator, for {@code mpi.Intracomm.class} if {@link #usesMpi}; otherwise empty. Do not free it. */
    <T> Optional<T> unwrap(Class<T> type);
}
