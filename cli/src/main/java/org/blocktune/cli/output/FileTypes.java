package org.blocktune.cli.output;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What kind of file a descriptor leads to, given as a path such as {@code /proc/12/fd/1}. */
public final class FileTypes {
    // The file types of stat(2).
    private static final int S_IFMT = 0xF000;
    private static final int S_IFIFO = 0x1000;
    private static final int S_IFSOCK = 0xC000;

    private FileTypes() {}

    public static Path descriptor(ProcessHandle process, int number) {
        return Path.of("/proc/" + process.pid() + "/fd/" + number);
    }

    public static boolean isPipe(Path descriptor) {
        return type(descriptor) == S_IFIFO;
    }

    public static boolean isSocket(Path descriptor) {
        return type(descriptor) == S_IFSOCK;
    }

    /** {@code System.console()} cannot tell: it also looks at the input, and from Java 22 to 24 is never null. */
    public static boolean isTerminal(Path descriptor) {
        return target(descriptor).matches("/dev/(pts/|tty).*");
    }

    /** A path, or a name such as {@code pipe:[4711]}; empty for a descriptor that is closed. */
    public static String target(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString();
        } catch (IOException closed) {
            return "";
        }
    }

    private static int type(Path descriptor) {
        try {
            return (int) Files.getAttribute(descriptor, "unix:mode") & S_IFMT;
        } catch (IOException closed) {
            return 0;
        }
    }
}
