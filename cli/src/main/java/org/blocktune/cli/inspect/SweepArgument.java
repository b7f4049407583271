package org.blocktune.cli.inspect;

import java.nio.file.Path;
import picocli.CommandLine.Parameters;

/** The argument of every command that reads a sweep. */
final class SweepArgument {
    @Parameters(paramLabel = "DIR", description = "A sweep's directory, its coordinator-*.json, or its snapshot.")
    private Path path = Path.of("");

    Path path() {
        return path;
    }
}
