package org.blocktune.model.expression;

/** An expression cannot be read, or has no value at some point. The message gives the cause and the fix. */
public final class ExpressionException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String key;

    ExpressionException(String message) {
        this("", message);
    }

    ExpressionException(String key, String message) {
        super(message, null, false, false);
        this.key = key;
    }

    /** The expression's key in the sweep file, such as {@code derived.warmup} or {@code constraints[0]}. */
    public String key() {
        return key;
    }

    /** The key, and then the message. */
    public String describe() {
        return key + ": " + getMessage();
    }
}
