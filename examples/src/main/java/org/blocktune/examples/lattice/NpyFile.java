package org.blocktune.examples.lattice;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.blocktune.worker.Block;

/** The whole grid's field as one NumPy array, of shape (height, width, 3). */
final class NpyFile {
    /** The magic text, and version 1.0 of the format. */
    private static final byte[] MAGIC = {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0};
    /** The format wants a multiple of 64, and any shape's description fits in this. */
    static final int HEADER_BYTES = 128;

    /** A way for all ranks to write the file together. */
    interface CollectiveWriter {
        void write(Path path, FlowField field, Block block) throws IOException;
    }

    private NpyFile() {}

    /** Every rank of the block must call it. When it returns, the file is whole. */
    static void write(Path path, FlowField field, Block block) throws IOException {
        // MPI-IO blocks and cannot be stopped, so first make sure that no rank has failed on its way here.
        block.barrier();
        if (block.usesMpi()) {
            mpiIo().write(path, field, block);
        } else {
            writeOnLeader(path, field, block);
        }
        block.barrier();
    }

    static byte[] header(Tile tile) {
        char order = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN) ? '<' : '>';
        String description = "{'descr': '" + order + "f8', 'fortran_order': False, 'shape': ("
                + tile.y().cells() + ", " + tile.x().cells() + ", " + FlowField.COMPONENTS + ")}";
        int length = HEADER_BYTES - MAGIC.length - Short.BYTES;
        String padded = description + " ".repeat(length - description.length() - 1) + "\n";
        return ByteBuffer.allocate(HEADER_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(MAGIC)
                .putShort((short) length)
                .put(padded.getBytes(StandardCharsets.US_ASCII))
                .array();
    }

    /** Where a cell's values start in the file. */
    static long offset(long cell) {
        return HEADER_BYTES + cell * FlowField.COMPONENTS * Double.BYTES;
    }

    /** Loads the writer by name, so that the example also builds without mpi.jar, which leaves that class out. */
    private static CollectiveWriter mpiIo() throws IOException {
        try {
            return Class.forName(NpyFile.class.getPackageName() + ".MpiIo")
                    .asSubclass(CollectiveWriter.class)
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IOException("this build has no MPI-IO", e);
        }
    }

    /** The leader writes every tile: over NFS, hosts that write to the same page of a file lose each other's bytes. */
    private static void writeOnLeader(Path path, FlowField field, Block block) throws IOException {
        List<double[]> tiles = block.gather(field.values());
        if (!block.isLeader()) {
            return;
        }
        Tile own = field.tile();
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.setLength(offset(own.gridCells()));
            file.write(header(own));
            for (int rank = 0; rank < tiles.size(); rank++) {
                writeRows(
                        file,
                        new FlowField(Tile.of(own.x().cells(), own.y().cells(), tiles.size(), rank), tiles.get(rank)));
            }
        }
    }

    private static void writeRows(RandomAccessFile file, FlowField field) throws IOException {
        Tile tile = field.tile();
        ByteBuffer bytes = ByteBuffer.allocate(field.rowLength() * Double.BYTES).order(ByteOrder.nativeOrder());
        for (int row = 0; row < tile.y().length(); row++) {
            bytes.asDoubleBuffer().put(field.values(), field.index(0, row), field.rowLength());
            file.seek(offset(tile.firstCell(row)));
            file.write(bytes.array());
        }
    }
}
