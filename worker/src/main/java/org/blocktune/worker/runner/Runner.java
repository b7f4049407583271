package org.blocktune.worker.runner;

import org.blocktune.model.attempt.Outcome;

/** Runs one rank's part of each trial. */
public interface Runner {
    /** On the leader, before each attempt: a free port for the block to meet on, or 0 if it needs none. */
    default int rendezvousPort() {
        return 0;
    }

    /**
     * Runs this rank's part, and returns once all that it started has ended. Interrupting the thread is not how it is
     * stopped: see {@link Context#stop}.
     */
    Outcome run(Context context);
}
