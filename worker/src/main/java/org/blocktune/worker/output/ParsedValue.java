package org.blocktune.worker.output;

/**
 * What stands after a name.
 *
 * @param number NaN unless the kind is {@code NUMBER}
 * @param printed the number's text; for {@code TWO_NUMBERS}, what stands between them
 */
record ParsedValue(Kind kind, double number, String printed) {
    enum Kind {
        NUMBER,
        /** A word for no value, such as {@code None}. */
        MISSING,
        /** Digits that cannot be read, such as {@code 0,9}. */
        MALFORMED,
        /** Such as {@code 50.0 (71.25)}, of which either may be meant. */
        TWO_NUMBERS,
        /** The user's pattern took too long on the line. */
        GAVE_UP,
        /** Anything else. It counts as a value only where the same statement has printed a number before. */
        TEXT
    }

    static ParsedValue of(Kind kind) {
        return new ParsedValue(kind, Double.NaN, "");
    }

    boolean isNumber() {
        return kind == Kind.NUMBER;
    }
}
