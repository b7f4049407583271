package org.blocktune.worker.command;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.blocktune.model.BadInputException;
import org.blocktune.worker.machine.Programs;
import org.jspecify.annotations.Nullable;

/**
 * Puts a program in a session of its own, with no signal ignored or blocked. Java can do neither, so small programs go
 * first; each replaces itself with the next, and the process's id is the session's.
 */
final class SessionLauncher {
    /** For coreutils before 8.31, as on RHEL 8, whose env cannot do it. */
    static final String PERL_RESET = "use POSIX; $SIG{$_} = 'DEFAULT' for keys %SIG;"
            + " sigprocmask(SIG_SETMASK, POSIX::SigSet->new); exec { $ARGV[0] } @ARGV; exit 127";

    private static @Nullable List<String> prefix;

    private SessionLauncher() {}

    static Path require() {
        return tool("setsid")
                .filter(found -> Files.isDirectory(Path.of("/proc/self")))
                .orElseThrow(() -> new BadInputException("running a command as a trial needs Linux's /proc and the"
                        + " setsid program, to end all that a trial starts. Install util-linux"));
    }

    static synchronized List<String> inNewSession(List<String> words) {
        if (prefix == null) {
            List<String> found = new ArrayList<>(signalReset());
            // Last, because env would take a program with = in its path for a variable.
            found.addAll(List.of(require().toString(), "--"));
            prefix = found;
        }
        List<String> all = new ArrayList<>(prefix);
        all.addAll(words);
        return all;
    }

    private static List<String> signalReset() {
        // Slurm sends a step's warning to every process, and would so kill the trials that the warning lets finish.
        boolean inSlurmStep = System.getenv().containsKey("SLURM_STEP_ID");
        String script =
                inSlurmStep ? PERL_RESET.replace(" sigprocmask", " $SIG{USR1} = 'IGNORE'; sigprocmask") : PERL_RESET;
        return tool("env")
                .map(env -> inSlurmStep
                        ? List.of(env.toString(), "--default-signal", "--ignore-signal=USR1")
                        : List.of(env.toString(), "--default-signal"))
                .filter(SessionLauncher::works)
                .or(() -> tool("perl")
                        .map(perl -> List.of(perl.toString(), "-e", script))
                        .filter(SessionLauncher::works))
                .orElse(List.of());
    }

    private static boolean works(List<String> wrapper) {
        List<String> words = new ArrayList<>(wrapper);
        words.addAll(List.of("/bin/sh", "-c", ":"));
        try {
            return new ProcessBuilder(words)
                            .redirectOutput(Redirect.DISCARD)
                            .redirectError(Redirect.DISCARD)
                            .start()
                            .onExit()
                            .join()
                            .exitValue()
                    == 0;
        } catch (IOException e) {
            return false;
        }
    }

    private static Optional<Path> tool(String name) {
        String path = "/usr/bin:/bin:" + System.getenv().getOrDefault("PATH", "");
        return Programs.onPath(name, Map.of("PATH", path), Path.of(""));
    }
}
