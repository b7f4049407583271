package org.blocktune.worker.output;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Collectors;
import org.blocktune.model.secret.Redactor;

/** The last lines of a command's output, with only the last state of a progress bar. */
public final class OutputTail {
    private static final int LINES = 20;
    private static final int WIDTH = 400;

    private final Deque<OutputLine> lines = new ArrayDeque<>();

    public void accept(OutputLine line) {
        if (line.text().isBlank()) {
            return;
        }
        if (!lines.isEmpty() && lines.getLast().number() == line.number()) {
            lines.removeLast();
        } else if (lines.size() == LINES) {
            lines.removeFirst();
        }
        lines.add(line);
    }

    /** A line as a message quotes it. Secrets go before the middle does, since half of one would not be found. */
    public static String excerpt(String line, Redactor redactor) {
        String text = redactor.redact(line).stripTrailing();
        if (text.codePointCount(0, text.length()) <= WIDTH) {
            return text;
        }
        return text.substring(0, text.offsetByCodePoints(0, WIDTH / 2)) + " ... "
                + text.substring(text.offsetByCodePoints(text.length(), -WIDTH / 2));
    }

    /** The text to put under an error's first line. */
    public String show(Redactor redactor) {
        return lines.isEmpty()
                ? "\n(it printed nothing)"
                : lines.stream()
                        .map(line -> "\n" + excerpt(line.text(), redactor))
                        .collect(Collectors.joining());
    }
}
