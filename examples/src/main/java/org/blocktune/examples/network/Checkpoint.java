package org.blocktune.examples.network;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;

/**
 * Saves arrays to a file atomically, so that a kill never leaves half of one. The file holds each array's length and
 * values, then a checksum.
 */
public final class Checkpoint {
    private Checkpoint() {}

    /** Replaces the file in one step. Only one rank may write a given file. */
    public static void save(Path file, double[]... arrays) throws IOException {
        int size = Arrays.stream(arrays)
                .mapToInt(array -> Integer.BYTES + Double.BYTES * array.length)
                .sum();
        ByteBuffer bytes = ByteBuffer.allocate(size + Long.BYTES);
        for (double[] array : arrays) {
            bytes.putInt(array.length);
            for (double value : array) {
                bytes.putDouble(value);
            }
        }
        bytes.putLong(checksum(bytes.array(), size));
        Path temporary = file.resolveSibling(file.getFileName() + ".tmp");
        Files.write(temporary, bytes.array(), CREATE, TRUNCATE_EXISTING, WRITE, SYNC);
        Files.move(temporary, file, ATOMIC_MOVE);
    }

    /** The saved arrays, in order. Throws if the file is missing or damaged. */
    public static List<double[]> read(Path file) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file));
        int size = bytes.limit() - Long.BYTES;
        if (size < 0 || bytes.getLong(size) != checksum(bytes.array(), size)) {
            throw new IOException(file + " is damaged, or is no checkpoint; delete it to start afresh");
        }
        List<double[]> arrays = new ArrayList<>();
        while (bytes.position() < size) {
            double[] array = new double[bytes.getInt()];
            Arrays.setAll(array, i -> bytes.getDouble());
            arrays.add(array);
        }
        return arrays;
    }

    /**
     * Overwrites the arrays with the saved ones, which must have the same lengths.
     *
     * @return false, with the arrays unchanged, if there is no such file
     */
    public static boolean restore(Path file, double[]... arrays) throws IOException {
        if (!Files.exists(file)) {
            return false;
        }
        List<double[]> saved = read(file);
        List<Integer> found = lengths(saved);
        List<Integer> wanted = lengths(List.of(arrays));
        if (!found.equals(wanted)) {
            throw new IOException(file + " is of another model: its arrays have lengths " + found + ", not " + wanted);
        }
        for (int i = 0; i < arrays.length; i++) {
            System.arraycopy(saved.get(i), 0, arrays[i], 0, arrays[i].length);
        }
        return true;
    }

    private static List<Integer> lengths(List<double[]> arrays) {
        return arrays.stream().map(array -> array.length).toList();
    }

    private static long checksum(byte[] bytes, int size) {
        CRC32 crc = new CRC32();
        crc.update(bytes, 0, size);
        return crc.getValue();
    }
}
