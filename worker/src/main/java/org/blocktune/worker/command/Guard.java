package org.blocktune.worker.command;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Ends this JVM's commands if it dies, even by KILL. The guard is one shell, in a session of its own, that reads a pipe
 * from the JVM. Each line lists the sessions that are running; the pipe ends when the JVM does, and if the last line
 * lists any, the shell has a small JVM end their {@link ProcessTree}. Thread-safe.
 */
final class Guard {
    /** The variable that marks this JVM's commands. Its name is unique, so a sweep inside a trial keeps both marks. */
    static final String MARK =
            "BLOCKTUNE_MARK_" + Long.toHexString(ThreadLocalRandom.current().nextLong());

    static final long STARTED = ProcessTree.ownStart();

    /** If no JVM can start, as when memory has run out, the sessions' own process groups are still killed. */
    private static final String SCRIPT = """
            trap '' HUP INT TERM USR1 USR2
            running=
            while read -r line; do running=$line; done
            [ -z "$running" ] || "$@" $running || for session in $running; do kill -s KILL -- "-$session"; done
            """;

    private static final Map<Long, String> RUNNING = new HashMap<>();
    private static @Nullable Process shell;

    private Guard() {}

    /** Call before the command starts, so that there is no moment at which it is unguarded. */
    static synchronized void expect(long command) throws IOException {
        RUNNING.put(command, "starting");
        sendSessions();
    }

    static synchronized void watch(long command, long session) throws IOException {
        RUNNING.put(command, Long.toString(session));
        sendSessions();
    }

    static synchronized void release(long command) {
        RUNNING.remove(command);
        try {
            sendSessions();
        } catch (IOException e) {
            shell = null; // The next command starts another, or fails with the cause.
        }
    }

    private static void sendSessions() throws IOException {
        if (shell == null || !shell.isAlive()) {
            shell = start();
        }
        shell.getOutputStream().write((String.join(" ", RUNNING.values()) + "\n").getBytes(StandardCharsets.US_ASCII));
        shell.getOutputStream().flush();
    }

    private static Process start() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(SessionLauncher.inNewSession(List.of(
                        "/bin/sh",
                        "-c",
                        SCRIPT,
                        "blocktune-guard",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx64m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-UsePerfData",
                        "-cp",
                        classPath(),
                        ProcessTree.class.getName(),
                        MARK + "=",
                        Long.toString(STARTED))))
                .directory(new File("/"))
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD);
        CommandEnvironment.leaveOuterJob(builder.environment());
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        return builder.start();
    }

    private static String classPath() throws IOException {
        try {
            return Path.of(ProcessTree.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString();
        } catch (URISyntaxException e) {
            throw new IOException(e);
        }
    }
}
