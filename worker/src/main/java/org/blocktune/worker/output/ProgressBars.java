package org.blocktune.worker.output;

import static org.blocktune.worker.output.ValueParser.charAt;
import static org.blocktune.worker.output.ValueParser.isDigit;

/** Recognizes tqdm's bars, which Lightning and Hugging Face draw too. */
final class ProgressBars {
    private ProgressBars() {}

    /** Where the bar ends, since a script may print right after it; 0 if the line is no bar. */
    static int end(OutputLine line) {
        String text = line.text();
        for (int open = text.indexOf('['); open >= 0; open = text.indexOf('[', open + 1)) {
            int at = open + 1;
            while (isDigit(charAt(text, at)) || charAt(text, at) == ':') {
                at++;
            }
            // [00:02<00:01, or with no total [00:02, 4.2it/s. A logger's time looks like the latter, but is not
            // redrawn.
            if (charAt(text, at - 3) == ':'
                    && (charAt(text, at) == '<' || (text.startsWith(", ", at) && line.isTransient()))) {
                return endOfBrackets(text, open);
            }
        }
        return text.contains("%|") ? text.length() : 0;
    }

    private static int endOfBrackets(String text, int open) {
        int depth = 0;
        for (int at = open; at < text.length(); at++) {
            depth += text.charAt(at) == '[' ? 1 : text.charAt(at) == ']' ? -1 : 0;
            if (depth == 0) {
                return at + 1;
            }
        }
        return text.length();
    }
}
