package org.blocktune.transport.mpi;

import java.util.function.ToLongFunction;

/** The three binary interfaces of MPI's C library. {@code AbiIT} checks each number against the real header. */
enum Abi {
    /** Handles are the addresses of symbols. */
    OPEN_MPI(8, 24, 0, -1, 1, 3),
    /** Shared by Intel MPI, Cray MPICH and MVAPICH. */
    MPICH(4, 20, 8, -2, -1, 3),
    /** That of the MPI 5 standard, chapter 20. */
    STANDARD(8, 32, 0, -1, 1, 4096);

    /** The largest {@code MPI_MAX_LIBRARY_VERSION_STRING} and {@code MPI_MAX_ERROR_STRING} of the three. */
    static final int TEXT_BYTES = 8192;

    /** The predefined handles that are used, named as in mpi.h without {@code MPI_}. */
    enum Handle {
        COMM_WORLD("ompi_mpi_comm_world", 0x44000000, 0x101),
        BYTE("ompi_mpi_byte", 0x4c00010d, 0x247),
        DOUBLE("ompi_mpi_double", 0x4c00080b, 0x214),
        SUM("ompi_mpi_op_sum", 0x58000003, 0x21),
        ERRORS_RETURN("ompi_mpi_errors_return", 0x54000001, 0x143);

        final String openMpiSymbol;
        private final int mpich;
        private final int standard;

        Handle(String openMpiSymbol, int mpich, int standard) {
            this.openMpiSymbol = openMpiSymbol;
            this.mpich = mpich;
            this.standard = standard;
        }
    }

    final int handleBytes;
    final int statusBytes;
    /** Of {@code MPI_SOURCE}, in {@code MPI_Status}. */
    final int sourceOffset;

    final int anySource;
    final long inPlace;
    final int threadMultiple;

    Abi(int handleBytes, int statusBytes, int sourceOffset, int anySource, long inPlace, int threadMultiple) {
        this.handleBytes = handleBytes;
        this.statusBytes = statusBytes;
        this.sourceOffset = sourceOffset;
        this.anySource = anySource;
        this.inPlace = inPlace;
        this.threadMultiple = threadMultiple;
    }

    long valueOf(Handle handle, ToLongFunction<String> addressOfSymbol) {
        return switch (this) {
            case OPEN_MPI -> addressOfSymbol.applyAsLong(handle.openMpiSymbol);
            case MPICH -> handle.mpich;
            case STANDARD -> handle.standard;
        };
    }
}
