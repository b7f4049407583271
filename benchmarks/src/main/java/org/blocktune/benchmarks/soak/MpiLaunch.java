package org.blocktune.benchmarks.soak;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.blocktune.model.Threads;
import org.blocktune.transport.launcher.ProgramOutput;

/** One job of two blocks of two ranks. Its processes are known by a variable that they all inherit. */
final class MpiLaunch implements AutoCloseable {
    static final int RANKS = 5;
    /** Whether the mpirun on PATH is MPICH's, which ends the job with any rank. {@code --ranks} then starts it again. */
    static final boolean HYDRA = ProgramOutput.of(
                    List.of("mpirun", "--version"), System.getenv(), Duration.ofMinutes(1))
            .text()
            .contains("HYDRA");

    private static final Pattern RESULT = Pattern.compile("^trial (\\d+) (complete|failed) ");
    private static final Map<String, String> ENVIRONMENT = Map.of(
            "OMPI_ALLOW_RUN_AS_ROOT",
            "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM",
            "1",
            "OMPI_MCA_oob_tcp_if_include",
            "lo",
            "OMPI_MCA_pml",
            "ob1",
            "OMPI_MCA_btl",
            "self,vader",
            "UCX_TLS",
            "self,sm",
            "BLOCKTUNE_JAVA_OPTS",
            "-XX:TieredStopAtLevel=1");

    private final String launchId = UUID.randomUUID().toString();
    private final Process process;
    private final CompletableFuture<Void> reader;
    private volatile boolean running;

    /**
     * Starts under a {@code plain} mpirun, or else with {@code --ranks}. Its output is appended to the file {@code
     * output}.
     */
    MpiLaunch(Path folder, boolean plain, long heartbeatMillis) throws IOException {
        List<String> command = new ArrayList<>();
        if (plain) {
            command.addAll(
                    HYDRA
                            ? List.of("mpirun", "-localhost", "127.0.0.1")
                            : List.of("mpirun", "--oversubscribe", "--bind-to", "none"));
            command.addAll(List.of("-n", "" + RANKS));
        }
        command.add(
                Path.of(System.getProperty("blocktune.root"), "bin/blocktune").toString());
        command.addAll(List.of("run", "soak.yaml", "--set", "heartbeat_timeout=" + heartbeatMillis / 1e3 + "s"));
        if (!plain) {
            command.addAll(List.of("--ranks", "" + RANKS));
        }
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().putAll(ENVIRONMENT);
        builder.environment().put("SOAK_MARK", launchId);
        process = builder.start();
        reader = CompletableFuture.runAsync(() -> read(folder, command), task -> Threads.start("output", task));
    }

    Process launcher() {
        return process;
    }

    /** Whether the ranks have joined, and the sweep has begun. */
    boolean hasBegun() {
        return running;
    }

    /** Empty if that rank has no JVM, yet or any more. */
    Optional<ProcessHandle> rank(int rank) {
        return withVariable((HYDRA ? "PMI_RANK=" : "OMPI_COMM_WORLD_RANK=") + rank).stream()
                .filter(found -> found.info().command().orElse("").endsWith("/java"))
                .findFirst();
    }

    /** All processes of the launch, orphans included. */
    List<ProcessHandle> processes() {
        return withVariable("SOAK_MARK=" + launchId);
    }

    @Override
    public void close() {
        for (List<ProcessHandle> left = processes(); !left.isEmpty(); left = processes()) {
            left.forEach(ProcessHandle::destroyForcibly);
        }
        reader.join();
    }

    private List<ProcessHandle> withVariable(String variable) {
        return ProcessHandle.allProcesses()
                .filter(found -> environment(found).containsAll(List.of("SOAK_MARK=" + launchId, variable)))
                .toList();
    }

    private static List<String> environment(ProcessHandle process) {
        try {
            Path file = Path.of("/proc/" + process.pid() + "/environ");
            return List.of(Files.readString(file, StandardCharsets.ISO_8859_1).split("\0"));
        } catch (IOException goneOrNotOurs) {
            return List.of();
        }
    }

    private void read(Path folder, List<String> command) {
        try (BufferedReader lines = process.inputReader(StandardCharsets.UTF_8);
                Writer copy = Files.newBufferedWriter(
                        folder.resolve("output"), StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            copy.append("$ " + String.join(" ", command) + "\n");
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                copy.append(line + "\n").flush();
                Matcher result = RESULT.matcher(line);
                if (result.find()) {
                    new TraceEntry(TraceEntry.Kind.PRINTED, 0, Integer.parseInt(result.group(1)), 0, 0).append(folder);
                } else if (line.startsWith("Sweep ")) {
                    running = true;
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
