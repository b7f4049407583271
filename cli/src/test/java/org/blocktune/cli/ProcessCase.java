package org.blocktune.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A test with a folder of its own, which ends every process that it has started. */
public abstract class ProcessCase {
    @TempDir
    public Path folder;

    private final List<Cli> started = new ArrayList<>();

    @AfterEach
    void endProcesses() throws IOException {
        for (Cli cli : started) {
            cli.close();
        }
    }

    public Cli tracked(Cli cli) {
        started.add(cli);
        return cli;
    }
}
