package org.blocktune.optimizer.space;

/** A parameter, a space or a point that is not valid. The message names the parameter and says what to change. */
public final class SpaceException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final String parameter;
    private final String key;

    /** A fault of the whole space. */
    public SpaceException(String problem) {
        this("", "", problem);
    }

    SpaceException(String parameter, String key, String problem) {
        super(parameter.isEmpty() ? problem : "parameter '" + parameter + "': " + problem);
        this.parameter = parameter;
        this.key = key;
    }

    /** The parameter's name; empty where the fault is the whole space's. */
    public String parameter() {
        return parameter;
    }

    /**
     * The setting at fault: {@code low}, {@code high}, {@code log}, {@code step}, {@code values} or {@code when}. It is
     * empty where the fault is in the name, or in a point's value.
     */
    public String key() {
        return key;
    }
}
