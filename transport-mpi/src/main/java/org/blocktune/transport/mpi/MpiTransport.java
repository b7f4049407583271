package org.blocktune.transport.mpi;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.blocktune.transport.Communicator;
import org.blocktune.transport.HeapReserve;
import org.blocktune.transport.Transport;
import org.blocktune.transport.message.Codec;
import org.blocktune.transport.message.Message;
import org.blocktune.transport.mpi.MpiBinding.Arrival;
import org.blocktune.transport.mpi.MpiBinding.Comm;
import org.blocktune.transport.mpi.MpiBinding.Request;
import org.jspecify.annotations.Nullable;

/**
 * Messages over {@code COMM_WORLD}, by non-blocking sends and receives.
 *
 * <p>A message travels in frames below Open MPI's smallest usual eager limit (4 KiB, on shared memory). A larger one
 * would need a handshake, and a sender that died in the middle of it would hold the receive for ever. A frame's
 * first byte says whether more follow.
 */
final class MpiTransport implements Transport {
    private static final int FRAME = 3500;
    private static final int TAG = 1;
    private static final Duration FLUSH_TIMEOUT = Duration.ofSeconds(1);
    private static final Duration FINALIZE_TIMEOUT = Duration.ofSeconds(15);

    /** MPI reads the buffer until the request is done, so it must stay reachable. */
    private record Sending(Request request, ByteBuffer buffer) {}

    private record Receiving(Request request, Arrival frame) {}

    private final MpiBinding binding;
    private final Comm world;
    private final int rank;
    private final int size;
    private final ByteBuffer incoming = ByteBuffer.allocateDirect(FRAME);
    private final Map<Integer, ByteArrayOutputStream> partial = new HashMap<>();
    private final List<Sending> sending = new ArrayList<>();
    private final Deque<ByteBuffer> spare = new ArrayDeque<>();
    private final Backoff backoff = Backoff.forMessages();
    private final AtomicBoolean woken = new AtomicBoolean();
    private volatile @Nullable Thread receiver;
    private @Nullable Receiving receiving;
    private boolean closed;
    /** The block's ranks. It is only ever duplicated, so no abandoned collective can spoil it. */
    private @Nullable Comm blockComm;

    /** The binding is initialized. */
    MpiTransport(MpiBinding binding) {
        this.binding = binding;
        world = binding.world();
        rank = world.rank();
        size = world.size();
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
    public synchronized void send(int to, Message message) {
        byte[] bytes = Codec.encode(message);
        try {
            for (int at = 0; at < bytes.length && !closed; at += FRAME - 1) {
                int length = Math.min(FRAME - 1, bytes.length - at);
                ByteBuffer buffer = spare.isEmpty() ? ByteBuffer.allocateDirect(FRAME) : spare.pop();
                buffer.put(0, (byte) (at + length < bytes.length ? 1 : 0)).put(1, bytes, at, length);
                sending.add(new Sending(world.send(buffer, length + 1, to, TAG), buffer));
            }
        } catch (MpiFailure unreachable) {
            return; // Missing heartbeats will show that the rank is gone.
        }
        if (!(message instanceof Message.Heartbeat)) {
            backoff.reset(); // An answer is likely.
        }
    }

    @Override
    public Optional<Envelope> receive(Duration timeout) {
        receiver = Thread.currentThread();
        long end = System.nanoTime() + timeout.toNanos();
        while (true) {
            Arrival arrival = nextFrame();
            if (arrival != null) {
                Optional<Envelope> whole = takeFrame(arrival);
                if (whole.isPresent()) {
                    return whole;
                }
            } else if (woken.getAndSet(false) || System.nanoTime() - end >= 0) {
                return Optional.empty();
            } else {
                reapSends();
                backoff.pause();
                HeapReserve.awaitRoom();
            }
        }
    }

    @Override
    public void wake() {
        woken.set(true);
        LockSupport.unpark(receiver);
    }

    @Override
    public Communicator connect(List<Integer> ranks) {
        if (blockComm == null) {
            // Unlike a split, this needs neither rank 0 nor the other blocks.
            blockComm = world.subset(ranks.stream().mapToInt(Integer::intValue).toArray(), TAG + 1);
        }
        try {
            return MpiCommunicator.duplicate(blockComm);
        } catch (MpiFailure | IllegalStateException e) {
            // No later trial could run on this block, and each would be recorded as failed. A lost rank costs no
            // budget.
            System.err.println("blocktune: rank " + rank
                    + " exits, since MPI gives it no new communicator. A block takes one after each"
                    + " trial that does not complete, and MPICH has about 2,000. "
                    + Objects.requireNonNullElse(e.getCause(), e).getMessage());
            Runtime.getRuntime().halt(1);
            throw e;
        }
    }

    @Override
    public void close(boolean orderly) {
        long end = System.nanoTime() + FLUSH_TIMEOUT.toNanos();
        while (!reapSends() && System.nanoTime() - end < 0) {
            backoff.pause();
        }
        synchronized (this) {
            closed = true;
        }
        if (orderly) {
            // Finalize waits for every rank, and one may have died a moment ago.
            CompletableFuture.runAsync(binding::finish)
                    .completeOnTimeout(null, FINALIZE_TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                    .join();
        }
    }

    /**
     * Null until a frame is in {@link #incoming}. The receive names its sender: in MPICH 5.0, one from any source can hang
     * when messages come by shared memory and by the network at once.
     */
    private @Nullable Arrival nextFrame() {
        if (receiving == null) {
            // A probe that finds nothing makes MPI read the network, and only the next one sees what came.
            Arrival frame = world.probe(MpiBinding.ANY_SOURCE, TAG);
            frame = frame != null ? frame : world.probe(MpiBinding.ANY_SOURCE, TAG);
            if (frame == null) {
                return null;
            }
            receiving = new Receiving(world.receive(incoming, FRAME, frame.from(), TAG), frame);
        }
        Receiving current = receiving;
        if (!current.request().test()) {
            return null;
        }
        receiving = null;
        return current.frame();
    }

    private Optional<Envelope> takeFrame(Arrival arrival) {
        int from = arrival.from();
        boolean more = incoming.get(0) != 0;
        byte[] bytes = new byte[arrival.bytes() - 1];
        incoming.get(1, bytes);
        ByteArrayOutputStream gathered = partial.computeIfAbsent(from, key -> new ByteArrayOutputStream());
        gathered.writeBytes(bytes);
        if (more) {
            return Optional.empty();
        }
        partial.remove(from);
        Message message = Codec.decode(gathered.toByteArray());
        if (!(message instanceof Message.Heartbeat)) {
            backoff.reset();
        }
        return Optional.of(new Envelope(from, message));
    }

    /** Takes back the buffers of finished sends, and says whether none is left. */
    private synchronized boolean reapSends() {
        sending.removeIf(send -> {
            try {
                return send.request().test() && spare.add(send.buffer());
            } catch (MpiFailure unreachable) {
                return true;
            }
        });
        return sending.isEmpty();
    }
}
