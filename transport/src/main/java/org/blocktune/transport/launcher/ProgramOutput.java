package org.blocktune.transport.launcher;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.blocktune.model.Threads;
import org.jspecify.annotations.Nullable;

/**
 * What a short-lived program printed, on both its streams.
 *
 * @param status its exit status; null if it was ended for taking too long
 */
public record ProgramOutput(@Nullable Integer status, String text) {
    private static final int CANNOT_RUN = 127;

    public static ProgramOutput of(List<String> command, Map<String, String> env, Duration timeout) {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(env);
        try {
            Process process = builder.start();
            process.getOutputStream().close();
            Queue<String> text = new ConcurrentLinkedQueue<>();
            Thread reader = Threads.start("program-output", () -> copy(process, text));
            boolean ended = process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS);
            if (!ended) {
                end(process);
            }
            reader.join(1000); // A child that it left behind may hold the stream open.
            return new ProgramOutput(
                    ended ? process.exitValue() : null, String.join("\n", text).strip());
        } catch (IOException e) {
            return new ProgramOutput(CANNOT_RUN, String.valueOf(e.getMessage()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return new ProgramOutput(null, "");
        }
    }

    public boolean succeeded() {
        return Objects.equals(status, 0);
    }

    /** TERM comes first, so that srun gives up its step. */
    private static void end(Process process) throws InterruptedException {
        List<ProcessHandle> all = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList();
        all.forEach(ProcessHandle::destroy);
        process.waitFor(1, TimeUnit.SECONDS);
        all.forEach(ProcessHandle::destroyForcibly);
    }

    private static void copy(Process process, Queue<String> text) {
        try (BufferedReader lines = process.inputReader(StandardCharsets.UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                text.add(line);
            }
        } catch (IOException e) {
            text.add(String.valueOf(e.getMessage()));
        }
    }
}
