package org.blocktune.storage;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.blocktune.model.BadInputException;
import org.blocktune.model.FileAccess;
import org.blocktune.model.Json;
import org.blocktune.model.Threads;
import org.blocktune.model.host.ThisHost;
import org.blocktune.storage.file.AtomicFile;

/**
 * Keeps a second coordinator out of a directory. The lock does that on one host, and vanishes with its process. On
 * cluster file systems a lock may not reach other hosts, so the holder also rewrites a lease file, and a coordinator on
 * another host takes over only once that has stopped changing. A holder that finds its lease taken writes no more.
 */
final class Lease implements Closeable {
    static final String LEASE_NAME = "coordinator.lease";
    private static final String LOCK_NAME = "coordinator.lock";
    private static final long RENEW_MILLIS = 1000;
    /** Ranks outlive a killed mpirun by 2 to 3 s, so a quick restart must wait for the old coordinator to go. */
    private static final long LOCK_TIMEOUT_MILLIS = 6000;

    private static final long EXPIRY_MILLIS = 15_000;
    /** A lease this old has expired even if the hosts' clocks disagree, so there is no need to watch it. */
    private static final long CLOCK_SKEW_MILLIS = 300_000;

    /** Long enough for the write of a coordinator on another host that found the lease free at the same moment. */
    private static final long SETTLE_MILLIS = 100;
    /** On NFS, a read fails with ESTALE if the holder replaces the file meanwhile. */
    private static final int READ_TRIES = 5;

    /** The lease file. {@code renewed} is in milliseconds since 1970. */
    record Holder(String host, long pid, String token, long renewed) {
        boolean isHere() {
            return ThisHost.name().equals(host);
        }

        /** A process that started after the last renewal has merely been given the same id. */
        boolean isAliveHere() {
            return ProcessHandle.of(pid)
                    .flatMap(process -> process.info()
                            .command()
                            .flatMap(running -> process.info().startInstant()))
                    .filter(start -> start.toEpochMilli() <= renewed + 2000)
                    .isPresent();
        }
    }

    private final Path directory;
    private final FileChannel lock;
    private final String token = UUID.randomUUID().toString();
    private final ScheduledExecutorService renewer = Executors.newSingleThreadScheduledExecutor(Threads.named("lease"));
    private volatile long renewedNanos;
    private volatile boolean taken;

    private Lease(Path directory, FileChannel lock) {
        this.directory = directory;
        this.lock = lock;
    }

    /** Throws {@link BadInputException} if another coordinator lives; {@code notice} is told of a long wait. */
    static Lease acquire(Path directory, Consumer<String> notice) throws IOException {
        return acquire(directory, notice, () -> pause(SETTLE_MILLIS));
    }

    /** {@code settle} runs between writing the lease and reading it back: of simultaneous starts, the last writer wins. */
    @SuppressWarnings("FutureReturnValueIgnored") // The renewal catches what it can throw.
    static Lease acquire(Path directory, Consumer<String> notice, Runnable settle) throws IOException {
        FileChannel lock =
                FileChannel.open(directory.resolve(LOCK_NAME), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            boolean locked = lock(lock, directory);
            Optional<Holder> last = holder(directory);
            if (last.isPresent()
                    && !(last.get().isHere() && (locked || !last.get().isAliveHere()))) {
                awaitExpiry(last.get(), directory, notice);
            }
            Lease lease = new Lease(directory, lock);
            lease.write();
            settle.run();
            if (holder(directory)
                    .filter(holder -> lease.token.equals(holder.token()))
                    .isEmpty()) {
                throw refusal(directory);
            }
            lease.renewer.scheduleWithFixedDelay(
                    lease::renewQuietly, RENEW_MILLIS, RENEW_MILLIS, TimeUnit.MILLISECONDS);
            return lease;
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    /** Whether a coordinator seems to be at work there. It never opens the lock file: closing that would drop a lock. */
    static boolean isHeld(Path directory) {
        return holderIfReadable(directory)
                .filter(holder -> holder.isHere()
                        ? holder.isAliveHere()
                        : System.currentTimeMillis() - holder.renewed() < 4 * EXPIRY_MILLIS)
                .isPresent();
    }

    /** Throws if the lease was lost. If the last renewal is old, as after a freeze, it reads the lease again first. */
    void verify() throws IOException {
        if (taken || System.nanoTime() - renewedNanos > TimeUnit.MILLISECONDS.toNanos(EXPIRY_MILLIS / 3)) {
            renew();
        }
    }

    boolean isTaken() {
        return taken;
    }

    @Override
    public synchronized void close() throws IOException {
        renewer.shutdown();
        try (lock) {
            if (!taken) {
                Files.deleteIfExists(directory.resolve(LEASE_NAME));
            }
        }
    }

    private synchronized void renew() throws IOException {
        taken |= holder(directory)
                .filter(holder -> !token.equals(holder.token()))
                .isPresent();
        if (taken) {
            throw new IOException("another coordinator has taken the directory over");
        }
        if (!renewer.isShutdown()) {
            write();
        }
    }

    private void renewQuietly() {
        try {
            renew();
        } catch (IOException e) {
            // The next write to the journal verifies the lease, and reports what is wrong.
        }
    }

    private void write() throws IOException {
        Holder holder = new Holder(ThisHost.name(), ProcessHandle.current().pid(), token, System.currentTimeMillis());
        AtomicFile.write(
                directory.resolve(LEASE_NAME), FileAccess.EVERYONE, out -> Json.MAPPER.writeValue(out, holder));
        renewedNanos = System.nanoTime();
    }

    /** False where the file system has no locks. */
    private static boolean lock(FileChannel channel, Path directory) {
        try {
            for (long waited = 0; channel.tryLock() == null; waited += 100) {
                if (waited >= LOCK_TIMEOUT_MILLIS) {
                    throw refusal(directory);
                }
                pause(100);
            }
            return true;
        } catch (OverlappingFileLockException e) {
            throw refusal(directory);
        } catch (IOException unsupported) {
            return false;
        }
    }

    /** Watches for a change, rather than trusting the other host's clock. */
    private static void awaitExpiry(Holder last, Path directory, Consumer<String> notice) throws IOException {
        if (System.currentTimeMillis() - last.renewed() > CLOCK_SKEW_MILLIS) {
            return;
        }
        notice.accept("a coordinator on " + last.host() + " held " + directory
                + " lately; waiting until it has been silent for " + EXPIRY_MILLIS / 1000 + " s.");
        Holder seen = last;
        for (long waited = 0, changed = 0; waited - changed < EXPIRY_MILLIS; waited += 100) {
            pause(100);
            Optional<Holder> now = holder(directory);
            if (now.isEmpty()) {
                return;
            } else if (!now.get().equals(seen)) {
                if (waited >= LOCK_TIMEOUT_MILLIS) {
                    throw refusal(directory);
                }
                seen = now.get();
                changed = waited;
            }
        }
    }

    private static BadInputException refusal(Path directory) {
        String who = holderIfReadable(directory)
                .map(holder -> " (process " + holder.pid() + " on " + holder.host() + ")")
                .orElse("");
        return new BadInputException("another coordinator is running in " + directory + who
                + ". Stop it first, or give this sweep another --out.");
    }

    /** Empty if there is no lease, or a crash has garbled it. A lease that cannot be read may be held, so that throws. */
    private static Optional<Holder> holder(Path directory) throws IOException {
        for (int tries = 1; ; tries++) {
            try {
                return parse(Files.readAllBytes(directory.resolve(LEASE_NAME)));
            } catch (NoSuchFileException none) {
                return Optional.empty();
            } catch (IOException e) {
                if (tries == READ_TRIES) {
                    throw e;
                }
                pause(50);
            }
        }
    }

    private static Optional<Holder> holderIfReadable(Path directory) {
        try {
            return holder(directory);
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    private static Optional<Holder> parse(byte[] lease) {
        try {
            return Optional.ofNullable(Json.strictReader(Holder.class).readValue(lease));
        } catch (IOException garbled) {
            return Optional.empty();
        }
    }

    private static void pause(long millis) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
    }
}
