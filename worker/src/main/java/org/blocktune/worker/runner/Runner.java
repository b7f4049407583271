package org.blocktune.worker.runner;

import org.blocktune.model.attempt.Outcome;
import org.blocktune.transport.message.ProcessId;

/** Runs attempts on one rank. */
public interface Runner {
    /** On the leader, before each attempt: a free port for the block's rendezvous, or 0 if it needs none. */
    default int rendezvousPort() {
        return 0;
    }

    /**
     * Called on the loop's thread after each heartbeat to another process. If the next call does not come within {@code
     * limitMillis}, the trial is about to be given to another block.
     */
    default void heartbeatSent(long limitMillis, ProcessId coordinator) {}

    /**
     * Runs the attempt, and returns once all that it started has ended. Interrupting the thread is not how it is
     * stopped: see {@link AttemptContext#stop}.
     */
    Outcome run(AttemptContext context);
}
