package org.blocktune.model;

/** A mistake that the user can fix, found before anything ran. The message says what, where and how; exit status 2. */
public class BadInputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BadInputException(String message) {
        super(message);
    }

    public BadInputException(String message, Throwable cause) {
        super(message, cause);
    }
}
