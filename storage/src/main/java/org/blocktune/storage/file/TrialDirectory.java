package org.blocktune.storage.file;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Makes a trial's directory, but never brings back a sweep's directory that has been moved or deleted. */
public final class TrialDirectory {
    /** The folders of trials that this process has used. The first use makes all that is missing, for a host that shares no disk with rank 0. */
    private static final Set<Path> USED = ConcurrentHashMap.newKeySet();

    private TrialDirectory() {}

    /** {@code directory} is two levels below its sweep's. */
    public static Path create(Path directory) throws IOException {
        Path trials = directory.toAbsolutePath().resolve("..").normalize();
        if (!USED.contains(trials)) {
            Files.createDirectories(directory);
            USED.add(trials);
            return directory;
        }
        for (Path folder : List.of(trials, directory)) {
            try {
                Files.createDirectory(folder);
            } catch (FileAlreadyExistsException e) {
                // That is the usual case.
            }
        }
        return directory;
    }
}
