package org.blocktune.optimizer.space;

/** A choice's {@code null}, as a value. Java's own null would mean that the parameter is inactive. */
public enum NullValue {
    NULL;

    @Override
    public String toString() {
        return "null";
    }
}
