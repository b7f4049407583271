package org.blocktune.cli.install;

import java.nio.file.Path;
import java.util.Optional;
import org.blocktune.worker.machine.Programs;

/** The paths of this installation. bin/blocktune finds them before the JVM starts, and passes them as system properties. */
public final class Installation {
    private Installation() {}

    /** The checkout, or the unpacked archive. */
    static Path home() {
        return Path.of(System.getProperty("blocktune.home", ""));
    }

    /** The JSON Schema of sweep files. */
    public static Path schema() {
        return home().resolve("docs/sweep.schema.json").toAbsolutePath();
    }

    static Optional<Path> onPath(String program) {
        return Programs.onPath(program, System.getenv(), Path.of(""));
    }
}
