package org.blocktune.worker.loop;

/** When to send a heartbeat, and how long rank 0, which answers each, has been silent. Times are in milliseconds. */
final class HeartbeatTimer {
    /** A host that was cut off for less than this is taken back into use. */
    static final int TIMEOUTS_BEFORE_EXIT = 3;

    /** Well above the pause between two polls, or with a tiny timeout a rank would never be up to date. */
    private static final long LEAST_SILENCE = 500;

    private final long timeout;
    private long heard;
    private long sent;
    private long beats;
    private long answers;
    /** The first heartbeat since the last long silence, which the time before the set-up may have been. */
    private long awaited = 1;

    HeartbeatTimer(long timeout, long now) {
        this.timeout = timeout;
        heard = now;
        sent = now;
    }

    void heard(long now, boolean isAnswer) {
        noteSilence(now);
        heard = now;
        answers += isAnswer ? 1 : 0;
    }

    /** Whether a heartbeat is due; if so, it counts as sent. */
    boolean beat(long now) {
        if (beats > 0 && now - sent < Math.min(timeout / 8, 5000)) {
            return false;
        }
        noteSilence(now);
        if (now - sent > timeout / 2) {
            heard = now; // This rank was frozen, and rank 0 speaks only when spoken to.
        }
        sent = now;
        beats++;
        return true;
    }

    long timeoutsMissed(long now) {
        return (now - heard) / timeout;
    }

    /**
     * False from the start, a freeze or a cut until rank 0 has answered a heartbeat sent after it. Messages keep their order, so by
     * then this rank has read all that rank 0 decided meanwhile.
     */
    boolean isUpToDate(long now) {
        noteSilence(now);
        return answers >= awaited;
    }

    private void noteSilence(long now) {
        if (now - heard > Math.max(timeout / 2, LEAST_SILENCE)) {
            awaited = beats + 1;
        }
    }
}
