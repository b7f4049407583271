package org.blocktune.model.attempt;

import java.util.Locale;

/** The data that a line says its value was measured on, from the least to the most telling. A stored format. */
public enum Split {
    TRAINING,
    UNSTATED,
    TEST,
    VALIDATION;

    public boolean isHeldOut() {
        return this == TEST || this == VALIDATION;
    }

    /** As in "a validation value". */
    public String describe() {
        return this == UNSTATED ? "an unlabelled value" : "a " + name().toLowerCase(Locale.ROOT) + " value";
    }
}
