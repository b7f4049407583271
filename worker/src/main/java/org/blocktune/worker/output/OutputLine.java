package org.blocktune.worker.output;

/**
 * A line of output without terminal codes, or a piece of one that is longer than {@link LineSplitter#CAPACITY}.
 *
 * @param from where this piece's own part of {@code text} starts
 * @param to where it ends
 * @param redrawn whether it came after a bare carriage return, as a progress bar's states do
 * @param number one more than the newlines before it
 */
public record OutputLine(String text, int from, int to, boolean redrawn, Ending ending, long number) {
    public enum Ending {
        NEWLINE,
        /** A bare carriage return or a backspace: the next text overwrites this one. */
        RETURN,
        /** Another piece follows, or the output ends. */
        NONE
    }

    /** Whether it overwrites another text, or is overwritten. */
    boolean isTransient() {
        return redrawn || ending == Ending.RETURN;
    }

    /** The part of a line that was not cut into pieces. */
    OutputLine part(int start, int end, boolean isRedrawn) {
        return new OutputLine(text.substring(start, end), 0, end - start, isRedrawn, ending, number);
    }

    boolean isWhole() {
        return from == 0 && to == text.length();
    }
}
