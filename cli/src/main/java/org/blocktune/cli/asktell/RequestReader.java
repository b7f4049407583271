package org.blocktune.cli.asktell;

import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** Reads lines, and never holds much more of one than {@link AskTellProtocol#MAX_LINE}. */
final class RequestReader {
    private final Reader in;
    private final char[] buffer = new char[1 << 13];
    private int position;
    private int end;
    private boolean afterCarriageReturn;

    RequestReader(Reader in) {
        this.in = in;
    }

    /** The next line, or null at the end. A line that is too long is cut one character past the limit. */
    @Nullable
    String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = read(); next >= 0; next = read()) {
            boolean secondHalfOfCrLf = afterCarriageReturn && next == '\n';
            afterCarriageReturn = next == '\r';
            if (next != '\n' && next != '\r') {
                if (line.length() <= AskTellProtocol.MAX_LINE) {
                    line.append((char) next);
                }
            } else if (!secondHalfOfCrLf) {
                return line.toString();
            }
        }
        return line.isEmpty() ? null : line.toString();
    }

    /** {@code BufferedReader.read()} would take a lock for each character. */
    private int read() throws IOException {
        if (position >= end) {
            end = in.read(buffer);
            position = 0;
        }
        return end < 0 ? -1 : buffer[position++];
    }
}
