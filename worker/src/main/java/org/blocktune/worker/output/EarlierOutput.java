package org.blocktune.worker.output;

import java.io.IOException;
import java.util.function.Consumer;

/** The stored output of a trial's attempts, oldest first. */
public interface EarlierOutput {
    /** How many attempts came before the current one. */
    int attempts();

    /** Gives each line of an attempt, counted from 0. Attempt {@link #attempts()} is the current one. */
    void read(int attempt, Consumer<OutputLine> lines) throws IOException;

    /** Whether the first entry holds several attempts, with no record of where each began. */
    boolean firstHoldsSeveral();

    /** Whether the command had left files in the trial's directory, and so may have a checkpoint. */
    boolean hasFiles();
}
