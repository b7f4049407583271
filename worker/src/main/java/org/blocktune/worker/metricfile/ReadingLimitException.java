package org.blocktune.worker.metricfile;

/** A trial's files have passed a stated limit, so the trial fails at once. */
final class ReadingLimitException extends RuntimeException {
    private static final long serialVersionUID = 1;

    ReadingLimitException(String message) {
        super(message);
    }
}
