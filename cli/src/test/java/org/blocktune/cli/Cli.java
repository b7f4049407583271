package org.blocktune.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.blocktune.model.Json;

/** Runs the built {@code bin/blocktune} as a user would, in a folder of the test's. Closing it ends what is left. */
public final class Cli implements AutoCloseable {
    public static final Path ROOT =
            Path.of(System.getProperty("blocktune.root")).toAbsolutePath();
    public static final String LAUNCHER = ROOT.resolve("bin/blocktune").toString();
    /** The compiled test classes, for a sweep file's {@code objective.classpath}. */
    public static final String TEST_CLASSES =
            ROOT.resolve("cli/target/test-classes").toString();
    /** A bound on every wait, far above what a loaded machine needs. {@code -Dit.patience=60} shortens it, in seconds. */
    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("it.patience", 240));

    /** What a plain mpirun needs here: permission to run as root, and loopback and shared memory only. */
    public static final Map<String, String> LOCAL_MPI = Map.of(
            "OMPI_ALLOW_RUN_AS_ROOT",
            "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM",
            "1",
            "OMPI_MCA_oob_tcp_if_include",
            "lo",
            "OMPI_MCA_pml",
            "ob1",
            "OMPI_MCA_btl",
            "self,vader");

    private static final String JAVA_OPTIONS = "BLOCKTUNE_JAVA_OPTS";

    private final Process process;
    private final Path out;
    private final Path err;
    /** In the environment of all that this run starts, so that orphans can be found. */
    private final String mark = UUID.randomUUID().toString();

    private Cli(Path folder, Map<String, String> env, List<String> command) throws IOException {
        out = Files.createTempFile("blocktune-test", ".out");
        err = Files.createTempFile("blocktune-test", ".err");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().put("TEST_RUN_MARK", mark);
        builder.environment().putAll(env);
        // The build's JVM options, such as the agent of scripts/coverage, stay beside the test's own.
        if (env.containsKey(JAVA_OPTIONS) && System.getenv(JAVA_OPTIONS) != null) {
            builder.environment().put(JAVA_OPTIONS, System.getenv(JAVA_OPTIONS) + " " + env.get(JAVA_OPTIONS));
        }
        process = builder.start();
    }

    /** Starts any command. */
    public static Cli start(Path folder, Map<String, String> env, List<String> command) {
        try {
            return new Cli(folder, env, command);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Cli blocktune(Path folder, String... args) {
        return blocktune(folder, Map.of(), args);
    }

    public static Cli blocktune(Path folder, Map<String, String> env, String... args) {
        return start(
                folder, env, Stream.concat(Stream.of(LAUNCHER), Stream.of(args)).toList());
    }

    /** Under a plain mpirun, on loopback and shared memory. */
    public static Cli mpirun(Path folder, int ranks, String... args) {
        return mpirun(folder, Map.of(), ranks, args);
    }

    public static Cli mpirun(Path folder, Map<String, String> env, int ranks, String... args) {
        Map<String, String> all = new HashMap<>(LOCAL_MPI);
        all.putAll(env);
        return start(
                folder,
                all,
                Stream.concat(
                                Stream.of("mpirun", "--oversubscribe", "--bind-to", "none", "-n", "" + ranks, LAUNCHER),
                                Stream.of(args))
                        .toList());
    }

    public static JsonNode json(Path file) {
        try {
            return Json.MAPPER.readTree(file.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void waitUntil(Callable<Boolean> condition) {
        await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25))
                .until(condition);
    }

    public static void signal(String name, long pid) {
        try {
            new ProcessBuilder("bash", "-c", "kill -s \"$0\" \"$1\"", name, "" + pid)
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Process process() {
        return process;
    }

    public String out() {
        return read(out);
    }

    public String err() {
        return read(err);
    }

    /** Both streams. */
    public String output() {
        return out() + err();
    }

    public int exit() {
        waitUntil(() -> !process.isAlive());
        return process.exitValue();
    }

    /** Waits for the end, and checks the status. */
    public Cli exits(int status) {
        assertThat(exit()).as("exit status of:%n%s", output()).isEqualTo(status);
        return this;
    }

    /** Waits for a condition, and fails at once if the process ends first. */
    public Cli runsUntil(Callable<Boolean> condition) {
        waitUntil(() -> {
            boolean alive = process.isAlive();
            boolean met = condition.call();
            assertThat(met || alive).as("ended too soon:%n%s", output()).isTrue();
            return met;
        });
        return this;
    }

    /** The live processes that this run started, orphans included. */
    public List<ProcessHandle> processes() {
        return ProcessHandle.allProcesses()
                .filter(p -> environment(p).contains("TEST_RUN_MARK=" + mark))
                .toList();
    }

    /** The JVM of an MPI rank. */
    public ProcessHandle rank(int rank) {
        return processes().stream()
                .filter(p -> environment(p).contains("OMPI_COMM_WORLD_RANK=" + rank)
                        || environment(p).contains("PMI_RANK=" + rank))
                .filter(p -> p.info().command().orElse("").endsWith("java"))
                .findFirst()
                .orElseThrow();
    }

    public Cli leavesNoProcess() {
        waitUntil(() -> processes().isEmpty());
        return this;
    }

    /** Sends KILL to every process of this run. */
    public void kill() {
        waitUntil(() -> {
            List<ProcessHandle> left = processes();
            left.forEach(ProcessHandle::destroyForcibly);
            return left.isEmpty();
        });
    }

    @Override
    public void close() throws IOException {
        kill();
        Files.deleteIfExists(out);
        Files.deleteIfExists(err);
    }

    private static List<String> environment(ProcessHandle process) {
        try {
            return List.of(read(Path.of("/proc/" + process.pid() + "/environ")).split("\0"));
        } catch (UncheckedIOException gone) {
            return List.of();
        }
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
