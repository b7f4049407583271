package org.blocktune.cli.run;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.Collectors;

/** Lists the largest files in a sweep's directory, for the error that reports a full disk. */
final class LargestFiles extends SimpleFileVisitor<Path> {
    private static final int SHOWN = 5;
    private static final long WORTH_NAMING = 1 << 20;
    /** A trial may have unpacked a dataset there. */
    private static final int MOST_VISITED = 200_000;

    private record Sized(Path file, long bytes) {}

    private final Queue<Sized> largest = new PriorityQueue<>(Comparator.comparingLong(Sized::bytes));
    private int visited;

    private LargestFiles() {}

    /** Lines to put under the message; none where no file is large. */
    static String in(Path directory) {
        LargestFiles files = new LargestFiles();
        try {
            Files.walkFileTree(directory.toRealPath(), files);
        } catch (IOException e) {
            // The files that were found so far are still listed.
        }
        return files.largest.isEmpty()
                ? ""
                : files.largest.stream()
                        .sorted(Comparator.comparingLong(Sized::bytes).reversed())
                        .map(sized -> "\n  " + (sized.bytes() >> 20) + " MB  " + sized.file())
                        .collect(Collectors.joining("", "\nIts largest files are:", ""));
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
        if (attributes.size() >= WORTH_NAMING) {
            largest.add(new Sized(file, attributes.size()));
        }
        if (largest.size() > SHOWN) {
            largest.remove();
        }
        return ++visited < MOST_VISITED ? FileVisitResult.CONTINUE : FileVisitResult.TERMINATE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException problem) {
        return FileVisitResult.CONTINUE;
    }
}
