package org.blocktune.transport;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.blocktune.transport.message.Message;

/** One rank's link to all the others. */
public interface Transport {
    /** A message and its sender. */
    record Envelope(int from, Message message) {}

    int rank();

    int size();

    /** Thread-safe, and never waits: a message to a dead rank is silently lost. */
    void send(int to, Message message);

    /** The next message; empty after {@code timeout}, or sooner on {@link #wake}. One thread at a time. */
    Optional<Envelope> receive(Duration timeout);

    /** Makes the current or the next {@link #receive} return at once. Thread-safe. */
    void wake();

    /** A new communicator for a block. All of {@code ranks} call this together, and each always with the same list. */
    Communicator connect(List<Integer> ranks);

    /**
     * Delivers what it can, and closes this rank's link. Returns within seconds whatever the other ranks do.
     *
     * @param orderly whether all ranks are thought to be closing too
     */
    void close(boolean orderly);
}
