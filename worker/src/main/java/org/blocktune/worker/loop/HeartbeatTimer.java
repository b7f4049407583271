package org.blocktune.worker.loop;

/** When to send a heartbeat, and how long rank 0, which answers each, has been silent. Times are in milliseconds. */
final class HeartbeatTimer {
    /** A host that was cut off for less than this is taken back into use. */
    static final int TIMEOUTS_BEFORE_EXIT = 3;

    /** Far longer than the pause between two polls, so that a rank can be up to date even with a tiny timeout. */
    private static final long LEAST_SILENCE = 500;

    private final long timeout;
    private long lastReceived;
    private long sent;
    private long sentCount;
    private long answers;
    /** The number of the first heartbeat since the set-up, or since the last long silence. */
    private long awaited = 1;

    HeartbeatTimer(long timeout, long now) {
        this.timeout = timeout;
        lastReceived = now;
        sent = now;
    }

    void received(long now, boolean isAnswer) {
        noteSilence(now);
        lastReceived = now;
        answers += isAnswer ? 1 : 0;
    }

    /** Whether a heartbeat is due; if so, it counts as sent. */
    boolean takeDueHeartbeat(long now) {
        if (sentCount > 0 && now - sent < interval()) {
            return false;
        }
        noteSilence(now);
        if (now - sent > timeout / 2) {
            lastReceived = now; // This rank was frozen, so rank 0 had no heartbeat to answer.
        }
        sent = now;
        sentCount++;
        return true;
    }

    /** After how long a silence a trial must be ended here: shortly before rank 0 gives it to another block. */
    long silenceLimit() {
        return timeout - interval();
    }

    boolean isCutOff(long now) {
        return now - lastReceived >= silenceLimit();
    }

    private long interval() {
        return Math.min(timeout / 8, 5000);
    }

    long timeoutsMissed(long now) {
        return (now - lastReceived) / timeout;
    }

    /**
     * False from the start, a freeze or a network outage until rank 0 has answered a heartbeat sent after it. Messages
     * keep their order, so by
     * then this rank has read all that rank 0 decided meanwhile.
     */
    boolean isUpToDate(long now) {
        noteSilence(now);
        return answers >= awaited;
    }

    private void noteSilence(long now) {
        if (now - lastReceived > Math.max(timeout / 2, LEAST_SILENCE)) {
            awaited = sentCount + 1;
        }
    }
}
