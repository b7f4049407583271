package org.blocktune.worker.output;

import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/** Cuts a stream of any bytes into lines without terminal codes, in fixed memory. */
public final class LineSplitter {
    public static final int CAPACITY = 1 << 16;
    /** How much of an overlong line's text a piece has on each side of its own part, so that no name or number is cut. */
    private static final int MARGIN = 1 << 10;

    private static final int ESCAPE = 0x1b;

    private enum EscapeState {
        TEXT,
        /** After a carriage return, which only the next byte tells from half of a Windows line end. */
        RETURNED,
        ESCAPED,
        CONTROL_SEQUENCE,
        TITLE
    }

    private final Consumer<OutputLine> listener;
    private final byte[] buffer = new byte[CAPACITY];
    private int length;
    private int from;
    private long number = 1;
    private boolean redrawn;
    private EscapeState state = EscapeState.TEXT;

    public LineSplitter(Consumer<OutputLine> listener) {
        this.listener = listener;
    }

    public void accept(byte[] bytes, int count) {
        int at = 0;
        while (at < count) {
            if (state == EscapeState.TEXT) {
                at = copyText(bytes, at, count);
            }
            if (at < count) {
                accept(bytes[at++] & 0xff);
            }
        }
    }

    public void finish() {
        endLine(state == EscapeState.RETURNED ? OutputLine.Ending.RETURN : OutputLine.Ending.NONE);
    }

    /** Copies up to the next control character, or until the buffer is full. */
    private int copyText(byte[] bytes, int start, int count) {
        int limit = Math.min(count, start + CAPACITY - length);
        int end = start;
        while (end < limit && (bytes[end] & 0xe0) != 0) {
            end++;
        }
        System.arraycopy(bytes, start, buffer, length, end - start);
        length += end - start;
        return end;
    }

    private void accept(int b) {
        if (b == '\n') {
            endLine(OutputLine.Ending.NEWLINE);
            number++;
            return;
        }
        if (b == '\r' || b == '\b') {
            state = EscapeState.RETURNED;
            return;
        }
        if (state == EscapeState.RETURNED) {
            endLine(OutputLine.Ending.RETURN);
        }
        if (b == ESCAPE) {
            state = EscapeState.ESCAPED;
        } else if (state != EscapeState.TEXT) {
            skip(b);
        } else {
            if (length == CAPACITY) {
                passPiece();
            }
            buffer[length++] = (byte) (b < ' ' && b != '\t' ? ' ' : b);
        }
    }

    /** ECMA-48. A line's end also ends a sequence, so a stray escape hides no more than its own line. */
    private void skip(int b) {
        state = switch (state) {
            case ESCAPED ->
                b == '['
                        ? EscapeState.CONTROL_SEQUENCE
                        : b == ']' ? EscapeState.TITLE : b < '0' ? EscapeState.ESCAPED : EscapeState.TEXT;
            case CONTROL_SEQUENCE -> b >= '@' ? EscapeState.TEXT : state;
            case TITLE -> b == 7 ? EscapeState.TEXT : state;
            case TEXT, RETURNED -> state;
        };
    }

    private void endLine(OutputLine.Ending ending) {
        if (length > 0) {
            pass(length, ending);
        }
        // tqdm.write wipes the bar with spaces, and what it then prints is an ordinary line.
        redrawn = ending == OutputLine.Ending.RETURN && !isBlank();
        length = 0;
        from = 0;
        state = EscapeState.TEXT;
    }

    private boolean isBlank() {
        int at = 0;
        while (at < length && buffer[at] == ' ') {
            at++;
        }
        return at > 0 && at == length;
    }

    private void passPiece() {
        pass(CAPACITY - MARGIN, OutputLine.Ending.NONE);
        System.arraycopy(buffer, CAPACITY - 2 * MARGIN, buffer, 0, 2 * MARGIN);
        length = 2 * MARGIN;
        from = MARGIN;
    }

    private void pass(int to, OutputLine.Ending ending) {
        String text = decode(length);
        int start = from == 0 ? 0 : decode(from).length();
        int end = to == length ? text.length() : decode(to).length();
        listener.accept(new OutputLine(text, start, end, redrawn, ending, number));
    }

    private String decode(int count) {
        return new String(buffer, 0, count, StandardCharsets.UTF_8);
    }
}
