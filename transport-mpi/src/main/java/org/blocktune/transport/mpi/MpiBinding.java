package org.blocktune.transport.mpi;

import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The MPI calls that the transport makes, and nothing else. Each throws {@link MpiFailure} for an error. Buffers are
 * direct, and the caller keeps them reachable until their request is done.
 */
interface MpiBinding {
    int ANY_SOURCE = -1;

    /** {@code MPI_Init_thread}; says whether {@code MPI_THREAD_MULTIPLE} is granted. */
    boolean initialize();

    /** {@code MPI_COMM_WORLD}, set to return its errors. Communicators that are made from it inherit that. */
    Comm world();

    /** {@code MPI_Finalize}. */
    void finish();

    /** A communicator. */
    interface Comm {
        int rank();

        int size();

        Request send(ByteBuffer buffer, int bytes, int to, int tag);

        Request receive(ByteBuffer buffer, int capacity, int from, int tag);

        /** The next message, if it has come. {@code from} may be {@link #ANY_SOURCE}. */
        @Nullable
        Arrival probe(int from, int tag);

        /** In place. */
        Request sum(ByteBuffer buffer, int doubles);

        /** From rank 0. */
        Request broadcast(ByteBuffer buffer, int doubles);

        Request barrier();

        /** {@code MPI_Comm_create_group}, which only the new communicator's ranks call. */
        Comm subset(int[] ranks, int tag);

        /** {@code MPI_Comm_idup}; {@code await} returns once its request is done. */
        Comm duplicate(Consumer<Request> await);

        /** What an objective may unwrap. */
        Optional<Object> handle();
    }

    /** A call that is under way. */
    interface Request {
        boolean test();
    }

    /** A message's sender and length. */
    record Arrival(int from, int bytes) {}
}
