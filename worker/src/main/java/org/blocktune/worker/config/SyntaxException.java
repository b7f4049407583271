package org.blocktune.worker.config;

/** A mistake in a config file's text. The message has the cause and the fix, and {@link ConfigFile} adds the place. */
final class SyntaxException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int line;

    /** Lines count from 1. */
    SyntaxException(int line, String message) {
        super(message);
        this.line = line;
    }

    static SyntaxException tooDeep(int line) {
        return new SyntaxException(
                line, "it is nested over " + ConfigFile.MAX_DEPTH + " levels deep, the limit. Make it flatter");
    }

    int line() {
        return line;
    }
}
