package org.blocktune.transport.mpi;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.blocktune.transport.Communicator;
import org.blocktune.transport.mpi.MpiBinding.Arrival;
import org.blocktune.transport.mpi.MpiBinding.Comm;
import org.blocktune.transport.mpi.MpiBinding.Request;

/**
 * A block's collectives as non-blocking MPI calls, so that a rank can abandon one that another never joins.
 *
 * <p>MPI cannot cancel a collective, so an abandoned call keeps its buffer, and its communicator is never freed. To
 * keep
 * that leak small, a large collective starts with a barrier, which is where a missing rank is then noticed.
 */
final class MpiCommunicator implements Communicator {
    private static final int GATHER = 1;
    private static final int EXCHANGE = 2;
    private static final int LARGE = 4096;
    private static final long SPIN_NANOS = 200_000;
    /** The buffers of the calls that are under way or abandoned. */
    private static final Queue<ByteBuffer> IN_USE = new ConcurrentLinkedQueue<>();

    private final Comm comm;
    private final int rank;
    private final int size;
    /** Free buffers, by their capacity, which is a power of two. */
    private final Map<Integer, Deque<ByteBuffer>> spare = new HashMap<>();

    private MpiCommunicator(Comm comm) {
        this.comm = comm;
        rank = comm.rank();
        size = comm.size();
    }

    static MpiCommunicator duplicate(Comm original) {
        return new MpiCommunicator(original.duplicate(request -> await(request, () -> {})));
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void sum(double[] values, Runnable check) {
        inPlace(values, buffer -> comm.sum(buffer, values.length), check);
    }

    @Override
    public void broadcast(double[] values, Runnable check) {
        inPlace(values, buffer -> comm.broadcast(buffer, values.length), check);
    }

    @Override
    public List<double[]> gather(double[] values, Runnable check) {
        if (rank == 0) {
            return IntStream.range(0, size)
                    .mapToObj(member -> member == 0 ? values.clone() : receive(member, GATHER, check))
                    .toList();
        }
        ByteBuffer buffer = filled(values);
        await(comm.send(buffer, values.length * Double.BYTES, 0, GATHER), check);
        release(buffer);
        return List.of();
    }

    @Override
    public double[] sendReceive(double[] values, int to, int from, Runnable check) {
        ByteBuffer buffer = filled(values);
        Request sent = comm.send(buffer, values.length * Double.BYTES, to, EXCHANGE);
        double[] received = receive(from, EXCHANGE, check);
        await(sent, check);
        release(buffer);
        return received;
    }

    @Override
    public void barrier(Runnable check) {
        await(comm.barrier(), check);
    }

    @Override
    public Optional<Object> handle() {
        return comm.handle();
    }

    private void inPlace(double[] values, Function<ByteBuffer, Request> start, Runnable check) {
        if (values.length > LARGE) {
            barrier(check);
        }
        ByteBuffer buffer = filled(values);
        await(start.apply(buffer), check);
        buffer.asDoubleBuffer().get(values);
        release(buffer);
    }

    private double[] receive(int from, int tag, Runnable check) {
        Backoff backoff = Backoff.forCollective(SPIN_NANOS);
        Arrival arrival;
        while ((arrival = comm.probe(from, tag)) == null) {
            check.run();
            backoff.pause();
        }
        double[] values = new double[arrival.bytes() / Double.BYTES];
        ByteBuffer buffer = borrow(values.length);
        await(comm.receive(buffer, arrival.bytes(), from, tag), check);
        buffer.asDoubleBuffer().get(values);
        release(buffer);
        return values;
    }

    private ByteBuffer filled(double[] values) {
        ByteBuffer buffer = borrow(values.length);
        buffer.asDoubleBuffer().put(values);
        return buffer;
    }

    private ByteBuffer borrow(int doubles) {
        int capacity = Math.multiplyExact(Math.max(16, Integer.highestOneBit(doubles) << 1), Double.BYTES);
        Deque<ByteBuffer> free = spare.computeIfAbsent(capacity, key -> new ArrayDeque<>());
        ByteBuffer buffer =
                free.isEmpty() ? ByteBuffer.allocateDirect(capacity).order(ByteOrder.nativeOrder()) : free.pop();
        IN_USE.add(buffer);
        return buffer;
    }

    @SuppressWarnings("ReferenceEquality") // A buffer's equals compares contents.
    private void release(ByteBuffer buffer) {
        IN_USE.removeIf(other -> other == buffer);
        spare.computeIfAbsent(buffer.capacity(), key -> new ArrayDeque<>()).push(buffer);
    }

    private static void await(Request request, Runnable check) {
        Backoff backoff = Backoff.forCollective(SPIN_NANOS);
        try {
            while (!request.test()) {
                check.run();
                backoff.pause();
            }
        } catch (MpiFailure e) {
            throw new IllegalStateException(
                    "a collective failed (" + e.getMessage()
                            + "); do all ranks make the same calls, with arrays of one length?",
                    e);
        }
    }
}
