package org.blocktune.worker.metricfile.format;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Parses one file, a piece at a time. Each piece begins where the last whole record ended. */
public interface RowParser {
    /**
     * How far a piece was parsed.
     *
     * @param end the index after the last whole record
     * @param problem why the bytes from there on are no record, in words that follow the file's name; null if more bytes
     *     are all that they lack
     */
    record Progress(int end, @Nullable String problem) {}

    /**
     * What a new parser needs to go on in the middle of a file. A stored format.
     *
     * @param lines how many have been parsed
     * @param header that of a CSV file
     */
    record State(long lines, @Nullable String header) {
        public static final State START = new State(0, null);
    }

    enum Start {
        RECORD,
        NO_RECORD,
        TOO_SOON_TO_TELL
    }

    /** Gives the whole records from {@code from} on. With {@code last}, the writer has finished the file. */
    Progress parse(byte[] bytes, int from, boolean last, Consumer<Row> rows);

    /** Whether a record begins at {@code from}, rather than the rest of one. */
    Start startsAt(byte[] bytes, int from, boolean last);

    State state();
}
