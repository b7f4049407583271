package org.blocktune.worker.command;

import org.blocktune.model.attempt.Outcome;
import org.blocktune.worker.output.OutputLine;

/** Reads one attempt's steps and result, on its leader. */
interface ResultReader {
    /** That of the other members, which have no result. */
    ResultReader NONE = () -> Outcome.done();

    /** What the attempt gives, once its command has ended. A failure's error is the second half of a sentence about it. */
    Outcome outcome();

    /** Takes the next line of the output. */
    default void accept(OutputLine line) {}

    /** Called often while the command runs. Does not block. */
    default void poll() {}

    /** Whether the attempt can have no result, so that the command need not go on. Any thread may ask. */
    default boolean hasGivenUp() {
        return false;
    }

    /** The latest step that has been reported; 0 for none. */
    default double latestStep() {
        return 0;
    }

    /** Called once, after the command has ended. {@code succeeded} is whether it exited 0 by itself. */
    default void commandEnded(boolean succeeded) throws InterruptedException {}
}
