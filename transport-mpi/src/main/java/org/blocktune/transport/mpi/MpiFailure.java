package org.blocktune.transport.mpi;

import org.jspecify.annotations.Nullable;

/** An error that an MPI call returned. */
final class MpiFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    MpiFailure(@Nullable String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
