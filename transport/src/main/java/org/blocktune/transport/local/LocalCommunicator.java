package org.blocktune.transport.local;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.blocktune.transport.Communicator;

/** Collectives between threads, through the leader. It adds in rank order, so a sum is the same in every run. */
final class LocalCommunicator implements Communicator {
    /** The queues that a block's ranks share. Exchanges have their own, so that they never mix with collectives. */
    static final class Links {
        private record Route(int from, int to, boolean exchange) {}

        private final int size;
        private final AtomicInteger arrived = new AtomicInteger();
        private final Map<Route, BlockingQueue<double[]>> queues = new ConcurrentHashMap<>();

        Links(int size) {
            this.size = size;
        }

        boolean isLastToArrive() {
            return arrived.incrementAndGet() == size;
        }

        private BlockingQueue<double[]> queue(int from, int to, boolean exchange) {
            return queues.computeIfAbsent(new Route(from, to, exchange), route -> new LinkedBlockingQueue<>());
        }
    }

    private final int rank;
    private final Links links;

    LocalCommunicator(int rank, Links links) {
        this.rank = rank;
        this.links = links;
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return links.size;
    }

    @Override
    public void sum(double[] values, Runnable check) {
        List<double[]> arrays = gather(values, check);
        for (int member = 1; member < arrays.size(); member++) {
            double[] array = sameLength(arrays.get(member), values);
            for (int i = 0; i < values.length; i++) {
                values[i] += array[i];
            }
        }
        broadcast(values, check);
    }

    @Override
    public void broadcast(double[] values, Runnable check) {
        if (rank == 0) {
            double[] copy = values.clone();
            for (int member = 1; member < size(); member++) {
                links.queue(0, member, false).add(copy);
            }
        } else {
            System.arraycopy(sameLength(take(links.queue(0, rank, false), check), values), 0, values, 0, values.length);
        }
    }

    @Override
    public List<double[]> gather(double[] values, Runnable check) {
        links.queue(rank, 0, false).add(values.clone());
        return rank == 0
                ? IntStream.range(0, size())
                        .mapToObj(member -> take(links.queue(member, 0, false), check))
                        .toList()
                : List.of();
    }

    @Override
    public double[] sendReceive(double[] values, int to, int from, Runnable check) {
        links.queue(rank, to, true).add(values.clone());
        return take(links.queue(from, rank, true), check);
    }

    @Override
    public void barrier(Runnable check) {
        sum(new double[0], check);
    }

    @Override
    public Optional<Object> handle() {
        return Optional.empty();
    }

    private static double[] sameLength(double[] theirs, double[] ours) {
        if (theirs.length != ours.length) {
            throw new IllegalArgumentException(
                    "the ranks' arrays differ in length: " + ours.length + " here, " + theirs.length + " there");
        }
        return theirs;
    }

    private static double[] take(BlockingQueue<double[]> queue, Runnable check) {
        while (true) {
            try {
                double[] values = queue.poll(20, TimeUnit.MILLISECONDS);
                if (values != null) {
                    return values;
                }
            } catch (InterruptedException e) {
                // Only the check ends a wait; an interrupt just brings it forward.
            }
            check.run();
        }
    }
}
