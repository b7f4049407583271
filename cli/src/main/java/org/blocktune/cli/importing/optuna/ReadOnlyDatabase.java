package org.blocktune.cli.importing.optuna;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.blocktune.model.BadInputException;
import org.sqlite.SQLiteConfig;

/**
 * Reads an SQLite file, and changes nothing in its folder.
 *
 * <p>Even read-only, SQLite creates files beside a database in WAL mode, and cannot open one whose writer died in a
 * transaction. Such a database is read from a temporary copy, with its {@code -wal} or {@code -journal} file.
 */
final class ReadOnlyDatabase {
    private static final List<String> SUFFIXES = List.of("", "-wal", "-journal");
    /** The place in the header of the byte that is 2 in WAL mode. */
    private static final int WRITE_VERSION = 18;

    private static final int COPY_ATTEMPTS = 5;
    private static final int BUSY_TIMEOUT_MILLIS = 10_000;

    @FunctionalInterface
    interface Reader<T> {
        T read(Connection connection) throws SQLException;
    }

    private ReadOnlyDatabase() {}

    /** The reader sees one state of the database, even while Optuna writes to it. */
    static <T> T read(Path file, Reader<T> reader) throws IOException, SQLException {
        Path real = file.toRealPath();
        if (!isInWalMode(real) && !Files.exists(withSuffix(real, "-journal"))) {
            return open(real, true, reader);
        }
        Path copy = Files.createTempDirectory("blocktune-import-").resolve("study.db");
        try {
            for (int attempt = 0; attempt < COPY_ATTEMPTS; attempt++) {
                if (copyUnchanged(real, copy)) {
                    return open(copy, false, reader);
                }
            }
            throw new BadInputException(
                    file + " kept changing while it was read. Import it again, or stop the study first.");
        } finally {
            for (String suffix : List.of("", "-wal", "-shm", "-journal")) {
                Files.deleteIfExists(withSuffix(copy, suffix));
            }
            Files.delete(copy.resolveSibling(""));
        }
    }

    /** The bytes that reading the database may copy. */
    static long size(Path file) throws IOException {
        Path real = file.toRealPath();
        return SUFFIXES.stream()
                .mapToLong(suffix -> withSuffix(real, suffix).toFile().length())
                .sum();
    }

    private static <T> T open(Path file, boolean readOnly, Reader<T> reader) throws SQLException {
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(readOnly);
        config.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
        // As a URI, so that a ? in the name is not taken for the start of options.
        try (Connection connection = config.createConnection("jdbc:sqlite:" + file.toUri())) {
            connection.setAutoCommit(false);
            return reader.read(connection);
        }
    }

    private static boolean isInWalMode(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] header = in.readNBytes(WRITE_VERSION + 1);
            return header.length > WRITE_VERSION && header[WRITE_VERSION] == 2;
        }
    }

    private static boolean copyUnchanged(Path from, Path to) throws IOException {
        try {
            List<Object> before = versions(from);
            for (String suffix : SUFFIXES) {
                Path target = withSuffix(to, suffix);
                Files.deleteIfExists(target);
                if (Files.exists(withSuffix(from, suffix))) {
                    // From a stream, so that the copy of a read-only file can be written.
                    try (InputStream in = Files.newInputStream(withSuffix(from, suffix))) {
                        Files.copy(in, target, StandardCopyOption.REPLACE_EXISTING);
                    }
                }
            }
            return before.equals(versions(from));
        } catch (NoSuchFileException removedMeanwhile) {
            return false;
        }
    }

    private static List<Object> versions(Path database) throws IOException {
        List<Object> versions = new ArrayList<>();
        for (String suffix : SUFFIXES) {
            Path file = withSuffix(database, suffix);
            versions.add(Files.exists(file) ? List.of(Files.size(file), Files.getLastModifiedTime(file)) : List.of());
        }
        return versions;
    }

    private static Path withSuffix(Path database, String suffix) {
        return database.resolveSibling(database.getFileName() + suffix);
    }
}
