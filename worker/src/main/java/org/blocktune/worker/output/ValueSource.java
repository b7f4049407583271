package org.blocktune.worker.output;

import org.blocktune.model.attempt.Split;

/** What kind of text a value stood in. Values from different sources measure different things, and are never mixed. */
record ValueSource(Form form, Split split, boolean bar) {
    /** How the value is tied to the name, from the least to the most certain. */
    enum Form {
        /** {@code loss 0.3} */
        SPACED,
        /** In a quoted message, or a figure about the metric, as in {@code std loss=0.02}. */
        ASIDE,
        /** {@code loss=0.3}, {@code loss: 0.3}, a key of JSON, a table's row, or a match of the user's pattern. */
        PAIR
    }

    static final int RANKS = 8 * Form.values().length;

    /**
     * From 0; the highest source gives the result. Within a form, validation goes before test, test before a value with
     * no label, and that before training. A bar is rounded and often shows one batch, so it goes after the printed
     * lines, unless it is on held-out data and they are on training data. Journals store numbers that derive from these.
     */
    int rank() {
        int within = switch (split) {
            case VALIDATION -> bar ? 4 : 7;
            case TEST -> bar ? 3 : 6;
            case UNSTATED -> bar ? 1 : 5;
            case TRAINING -> bar ? 0 : 2;
        };
        return within
                + switch (form) {
                    case SPACED -> 0;
                    case ASIDE -> 8;
                    case PAIR -> 16;
                };
    }
}
