package org.blocktune.worker.runner;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Counts one rank's collectives in one attempt, to catch a wait for a rank that has already returned. */
public final class CollectiveCounter {
    private record ReturnedMember(int member, long collectives) {}

    private final boolean renew;
    private final AtomicLong collectives = new AtomicLong();
    private volatile @Nullable ReturnedMember returned;

    public CollectiveCounter(boolean renew) {
        this.renew = renew;
    }

    /** Whether the block must make a new communicator for this attempt. */
    public boolean renew() {
        return renew;
    }

    public long collectives() {
        return collectives.get();
    }

    public void enterCollective() {
        collectives.incrementAndGet();
    }

    public void memberReturned(int member, long itsCollectives) {
        returned = new ReturnedMember(member, itsCollectives);
    }

    /** Throws if the collective that this rank is in can never finish. */
    public void check(String name) {
        ReturnedMember other = returned;
        if (other != null && other.collectives() < collectives()) {
            throw new IllegalStateException("waiting in " + name + ", but rank " + other.member()
                    + " has returned without calling it; every rank must call the same collectives");
        }
    }
}
