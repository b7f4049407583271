package org.blocktune.worker.runner;

import org.blocktune.model.attempt.Outcome;

/** Runs attempts on one rank. */
public interface Runner {
    /** On the leader, before each attempt: a free port for the block's rendezvous, or 0 if it needs none. */
    default int rendezvousPort() {
        return 0;
    }

    /**
     * Runs the attempt, and returns once all that it started has ended. Interrupting the thread is not how it is
     * stopped: see {@link AttemptContext#stop}.
     */
    Outcome run(AttemptContext context);
}
