package org.blocktune.model.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The machine that this process runs on. */
public final class ThisHost {
    private ThisHost() {}

    /** The kernel's name for it. {@code InetAddress.getLocalHost} would also resolve that, which can take seconds. */
    public static String name() {
        try {
            return Files.readAllLines(Path.of("/proc/sys/kernel/hostname")).get(0);
        } catch (IOException notLinux) {
            return "localhost";
        }
    }
}
