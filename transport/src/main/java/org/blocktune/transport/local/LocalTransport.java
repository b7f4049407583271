package org.blocktune.transport.local;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.blocktune.transport.Communicator;
import org.blocktune.transport.HeapReserve;
import org.blocktune.transport.Transport;
import org.blocktune.transport.message.Message;

/** One of a set of ranks that pass messages through queues. */
public final class LocalTransport implements Transport {
    private final int rank;
    /** An empty entry is a wake-up. */
    private final List<BlockingQueue<Optional<Envelope>>> inboxes;

    private final Map<CommunicatorId, LocalCommunicator.Links> connecting;
    private int connections;

    /** A block's nth communicator. */
    private record CommunicatorId(int leader, int number) {}

    private LocalTransport(
            int rank,
            List<BlockingQueue<Optional<Envelope>>> inboxes,
            Map<CommunicatorId, LocalCommunicator.Links> connecting) {
        this.rank = rank;
        this.inboxes = inboxes;
        this.connecting = connecting;
    }

    /** The transports of ranks 0 to {@code size} - 1. */
    public static List<Transport> create(int size) {
        List<BlockingQueue<Optional<Envelope>>> inboxes = new ArrayList<>();
        Map<CommunicatorId, LocalCommunicator.Links> connecting = new ConcurrentHashMap<>();
        List<Transport> ranks = new ArrayList<>();
        for (int rank = 0; rank < size; rank++) {
            inboxes.add(new LinkedBlockingQueue<>());
            ranks.add(new LocalTransport(rank, inboxes, connecting));
        }
        return ranks;
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return inboxes.size();
    }

    @Override
    public void send(int to, Message message) {
        inboxes.get(to).add(Optional.of(new Envelope(rank, message)));
    }

    @Override
    public Optional<Envelope> receive(Duration timeout) {
        try {
            Optional<Envelope> next = inboxes.get(rank).poll(timeout.toNanos(), TimeUnit.NANOSECONDS);
            HeapReserve.awaitRoom();
            return Objects.requireNonNullElse(next, Optional.empty());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
    }

    @Override
    public void wake() {
        inboxes.get(rank).add(Optional.empty());
    }

    @Override
    public Communicator connect(List<Integer> ranks) {
        CommunicatorId id = new CommunicatorId(ranks.get(0), connections++);
        LocalCommunicator.Links links =
                connecting.computeIfAbsent(id, key -> new LocalCommunicator.Links(ranks.size()));
        if (links.isLastToArrive()) {
            connecting.remove(id);
        }
        return new LocalCommunicator(ranks.indexOf(rank), links);
    }

    @Override
    public void close(boolean orderly) {
        inboxes.get(rank).clear();
    }
}
