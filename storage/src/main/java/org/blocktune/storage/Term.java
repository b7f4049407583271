package org.blocktune.storage;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.blocktune.model.FileAccess;
import org.blocktune.storage.file.AtomicFile;

/**
 * One term of the lease. It replaces files in the sweep's directory only for as long as no later term has begun.
 *
 * <p>A check before the rename would not be enough, since a coordinator can freeze between the two. So a term creates its
 * temporary file before the check, and the next term deletes the temporary files of earlier terms before it writes
 * anything. A late rename then fails.
 *
 * @param number the number of the term's journal segment
 * @param token tells apart the coordinators that compete for one number
 */
record Term(int number, String token, Term.Check check) {
    private static final Pattern TEMPORARY = Pattern.compile("\\.coordinator.*?(?:\\.(\\d{1,9})-[0-9a-f-]{36})?\\.tmp");

    /** Throws {@link DirectoryLostException} if the term is over. */
    @FunctionalInterface
    interface Check {
        void run() throws IOException;
    }

    /** A term whose segment does not exist yet. */
    static Term proposed(int number) {
        return new Term(number, UUID.randomUUID().toString(), () -> {});
    }

    /** This term, once its segment exists. */
    Term of(Journal journal) {
        return new Term(number, token, journal::verify);
    }

    void replace(Path file, FileAccess access, AtomicFile.Contents contents) throws IOException {
        check.run(); // Nothing is created in a directory that is no longer this term's.
        Path temporary = file.resolveSibling("." + file.getFileName() + "." + number + "-" + token + ".tmp");
        try {
            AtomicFile.write(file, temporary, access, out -> {
                contents.writeTo(out);
                check.run();
            });
        } catch (IOException e) {
            check.run(); // The end of the term is the better explanation.
            throw e;
        }
    }

    void deleteTemporaryFilesOfEarlierTerms(Path directory) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
            for (Path file : files) {
                Matcher name = TEMPORARY.matcher(String.valueOf(file.getFileName()));
                if (name.matches() && (name.group(1) == null || Integer.parseInt(name.group(1)) < number)) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }
}
