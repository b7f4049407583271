package org.blocktune.coordinator;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.blocktune.coordinator.core.Input;
import org.blocktune.coordinator.core.StepOutput;
import org.blocktune.model.Threads;
import org.blocktune.transport.HeapReserve;
import org.blocktune.transport.Transport;
import org.blocktune.transport.message.BlockPlan;
import org.blocktune.transport.message.Job;
import org.blocktune.transport.message.Machine;
import org.blocktune.transport.message.Message;
import org.jspecify.annotations.Nullable;

/** Receives all messages from workers, and answers their heartbeats. It has a thread of its own, so that no disk can delay that. */
public final class WorkerConnections implements AutoCloseable {
    private final Transport transport;
    private final BlockingQueue<Input> inputs = new LinkedBlockingQueue<>();
    private final Map<Integer, Machine> machines = new ConcurrentHashMap<>();
    private final CountDownLatch described;
    private final CompletableFuture<Void> listener;
    private final CompletableFuture<List<String>> begun = new CompletableFuture<>();
    private final Map<Integer, BlockPlan> blockById = new HashMap<>();
    private final Map<Integer, BlockPlan> blockByRank = new HashMap<>();
    /** The ranks that have said that they are about to exit. */
    private final Set<Integer> leaving = new HashSet<>();

    private volatile boolean open = true;
    private volatile boolean orderly = true;
    private volatile @Nullable Throwable crash;

    public WorkerConnections(Transport transport) {
        this.transport = transport;
        described = new CountDownLatch(workers());
        listener = CompletableFuture.runAsync(guarded(this::listen), task -> Threads.start("connections", task));
    }

    public int workers() {
        return transport.size() - 1;
    }

    /** Starts no new trial, and stops when the running ones have finished. Thread-safe. */
    public void drain() {
        put(new Input.Drain());
    }

    /** Stops at once. Thread-safe. */
    public void halt() {
        put(new Input.Halt());
    }

    /** Completes once the launch is in the journal, with the host of each worker. */
    public CompletionStage<List<String>> begun() {
        return begun;
    }

    void markBegun() {

        begun.complete(
                new TreeMap<>(machines).values().stream().map(Machine::host).toList());
    }

    /** The machines of the workers that answer in time, by rank. */
    NavigableMap<Integer, Machine> machines(boolean wantGpus, Duration timeout) throws InterruptedException {
        sendToAll(new Message.DescribeMachine(wantGpus));
        orderly = described.await(timeout.toMillis(), TimeUnit.MILLISECONDS);
        return new TreeMap<>(machines);
    }

    /** Tells each worker its block, and has the blocks join. From here on, ranks are known only as members of blocks. */
    synchronized void setUp(List<BlockPlan> blocks, Job job) {
        for (BlockPlan block : blocks) {
            blockById.put(block.index(), block);
            block.ranks().forEach(rank -> blockByRank.put(rank, block));
            put(new Input.Joined(block));
        }
        List.copyOf(leaving).forEach(rank -> route(rank, new Message.Leaving()));
        IntStream.rangeClosed(1, workers())
                .forEach(rank -> transport.send(rank, new Message.Setup(job, blockByRank.get(rank))));
    }

    void send(StepOutput.Send send) {
        transport.send(
                Objects.requireNonNull(blockById.get(send.block()))
                        .members()
                        .get(send.member())
                        .rank(),
                send.message());
    }

    void put(Input input) {
        inputs.add(input);
    }

    /** All that has come, after waiting up to {@code millis} for the first. Throws if a guarded task has crashed. */
    List<Input> take(long millis) throws InterruptedException {
        List<Input> taken = new ArrayList<>();
        Input first = inputs.poll(millis, TimeUnit.MILLISECONDS);
        HeapReserve.awaitRoom();
        if (crash instanceof OutOfMemoryError outOfMemory) {
            throw outOfMemory;
        } else if (crash != null) {
            throw new IllegalStateException(crash.toString(), crash);
        }
        if (first != null) {
            taken.add(first);
            inputs.drainTo(taken);
        }
        return taken;
    }

    /** Wraps a task for another thread, so that what it throws ends the sweep, and does not leave it waiting. */
    Runnable guarded(Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                crash = crash == null ? e : crash;
            }
        };
    }

    /** Notes that some rank is gone, so that the others must not wait for it as they close. */
    void lostRanks() {
        orderly = false;
    }

    /** Tells every worker to exit. Under a plain mpirun that can end the job, so all files are written before. */
    @Override
    public void close() {
        sendToAll(new Message.Exit(orderly));
        open = false;
        transport.wake();
        listener.join();
        transport.close(orderly);
    }

    private void sendToAll(Message message) {
        IntStream.rangeClosed(1, workers()).forEach(rank -> transport.send(rank, message));
    }

    private void listen() {
        while (open) {
            transport.receive(Duration.ofSeconds(1)).ifPresent(envelope -> {
                if (envelope.message() instanceof Message.Hello hello) {
                    machines.put(envelope.from(), hello.machine());
                    described.countDown();
                } else {
                    route(envelope.from(), envelope.message());
                }
                if (envelope.message() instanceof Message.Heartbeat) {
                    transport.send(envelope.from(), envelope.message());
                }
            });
        }
    }

    /** A message from a rank that is in no block is dropped. */
    private synchronized void route(int rank, Message message) {
        BlockPlan block = blockByRank.get(rank);
        if (message instanceof Message.Leaving) {
            leaving.add(rank);
        }
        if (block != null) {
            int member = block.ranks().indexOf(rank);
            put(
                    message instanceof Message.Leaving
                            ? new Input.Left(block.index(), member)
                            : new Input.Received(block.index(), member, message));
        }
    }
}
