package org.blocktune.examples.lattice;

import java.io.IOException;
import java.nio.file.Path;
import mpi.Datatype;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.blocktune.worker.Block;

/**
 * Writes a {@link NpyFile} with one collective call, on the block's own communicator.
 *
 * <p>No other class names {@code mpi.*}. Java loads a class at its first use, so the example runs without mpi.jar as
 * long as {@link Block#usesMpi} is asked first.
 */
final class MpiIo implements NpyFile.CollectiveWriter {
    @Override
    public void write(Path path, FlowField field, Block block) throws IOException {
        Intracomm communicator = block.unwrap(Intracomm.class).orElseThrow();
        try {
            File file = new File(communicator, path.toString(), MPI.MODE_CREATE | MPI.MODE_WRONLY);
            // No `finally`: closing is collective, so a rank that failed alone would wait in it for ever.
            file.setSize(NpyFile.offset(field.tile().gridCells()));
            if (block.isLeader()) {
                file.writeAt(0, NpyFile.header(field.tile()), NpyFile.HEADER_BYTES, MPI.BYTE);
            }
            writeTile(file, field);
            file.close();
        } catch (MPIException e) {
            throw new IOException("MPI-IO could not write " + path + ": " + e.getMessage(), e);
        }
    }

    /** The bindings have no subarray type. A vector of rows, displaced to the tile's corner, is the same view. */
    private static void writeTile(File file, FlowField field) throws MPIException {
        Tile tile = field.tile();
        int stride = tile.x().cells() * FlowField.COMPONENTS;
        Datatype rows = Datatype.createVector(tile.y().length(), field.rowLength(), stride, MPI.DOUBLE);
        rows.commit();
        file.setView(NpyFile.offset(tile.firstCell(0)), MPI.DOUBLE, rows, "native");
        file.writeAll(field.values(), field.values().length, MPI.DOUBLE);
        rows.free();
    }
}
