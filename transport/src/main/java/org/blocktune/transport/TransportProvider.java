package org.blocktune.transport;

import org.blocktune.model.BadInputException;

/** A transport between processes, found through {@code ServiceLoader}. */
public interface TransportProvider {
    /** Joins the job; throws {@link BadInputException} with the cause and the fix where it cannot. */
    Transport open();

    /** Which library and which binding {@link #open} uses. Loads the library, and throws as {@link #open} does. */
    String describe();

    /** After {@link #open} has failed: has the launcher end the other ranks, which would wait for this one. */
    void abort(int status);
}
