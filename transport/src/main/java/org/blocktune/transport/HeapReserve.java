package org.blocktune.transport;

import java.lang.ref.SoftReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lets the threads that pass messages survive a Java trial that fills the heap that they share with it. An {@code
 * OutOfMemoryError} hits whichever thread allocates next, so they must not allocate until the trial has got its own. The
 * reserve is softly held memory, which the JVM frees just before the heap is exhausted: that is the warning, and the
 * room in which a thread can finish its turn. Thread-safe.
 */
public final class HeapReserve {
    private static final int BYTES =
            (int) Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 16);

    /** Pauses are counted, so the time of garbage collections is not. A trial that outlasts them fits in the heap. */
    private static final int MOST_PAUSES = 100;

    private static final long PAUSE_NANOS = 20_000_000;

    private static volatile @Nullable SoftReference<byte[]> reserve;

    static {
        // The first use of a class allocates, so the waiting must not be the first use.
        LockSupport.parkNanos(0);
    }

    private HeapReserve() {}

    /** Call before and after each Java trial. */
    public static void renew() {
        if (reserve == null || isSpent()) {
            try {
                reserve = new SoftReference<>(new byte[BYTES]);
            } catch (OutOfMemoryError stillFull) {
                // Another trial fills the heap, and renews the reserve when it ends.
            }
        }
    }

    /** Call on waking, before allocating anything. Returns at once unless the heap is about to be exhausted. */
    public static void awaitRoom() {
        for (int pauses = 0; isSpent() || isNearlyFull(); pauses++) {
            if (pauses >= MOST_PAUSES) {
                reserve = null;
            } else {
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }
    }

    /** A trial uses up the freed reserve in milliseconds, so a turn must not begin just before it is freed either. */
    private static boolean isNearlyFull() {
        Runtime runtime = Runtime.getRuntime();
        return reserve != null && runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory() < 3L * BYTES;
    }

    private static boolean isSpent() {
        SoftReference<byte[]> current = reserve;
        return current != null && current.get() == null;
    }
}
