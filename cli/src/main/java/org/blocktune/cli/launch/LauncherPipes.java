package org.blocktune.cli.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.blocktune.cli.output.FileTypes;

/**
 * Finds the pipes that a plain mpirun forwards this rank's output to. Open MPI and Hydra both end the whole job when they
 * write to a pipe that its reader has closed, as {@code head} does, so a rank on the launcher's host writes there itself.
 */
final class LauncherPipes {
    private static final Pattern LAUNCHER = Pattern.compile(".*/(mpirun|mpiexec|orterun|prterun|prte)(\\.\\w+)?");
    /** The options and variables by which a launcher labels the output, or sends it elsewhere. */
    private static final Pattern OUTPUT_OPTION = Pattern.compile(
            "--?(l|label|xml.*|prepend.*|(out|err)file.*|merge-stderr.*|([\\w-]+-)?output.*)|\\w*(orte|prte|iof)_\\w*(output|stderr)\\w*");

    private LauncherPipes() {}

    /** By file descriptor, 1 or 2. Empty where the launcher has been asked to do more with the output than pass it on. */
    static Map<Integer, Path> find() {
        ProcessHandle parent = ProcessHandle.current().parent().orElse(ProcessHandle.current());
        ProcessHandle launcher =
                program(parent).endsWith("_proxy") ? parent.parent().orElse(parent) : parent;
        Map<Integer, Path> pipes = new HashMap<>();
        if (LAUNCHER.matcher(program(launcher)).matches()
                && Stream.concat(
                                launcher.info().arguments().stream().flatMap(Stream::of),
                                System.getenv().keySet().stream())
                        .noneMatch(OUTPUT_OPTION.asMatchPredicate())) {
            for (int number : List.of(1, 2)) {
                Path pipe = FileTypes.descriptor(launcher, number);
                if (FileTypes.isPipe(pipe) && isReadBy(parent, FileTypes.descriptor(ProcessHandle.current(), number))) {
                    pipes.put(number, pipe);
                }
            }
        }
        return pipes;
    }

    private static String program(ProcessHandle process) {
        return process.info().command().orElse("");
    }

    /** False where a wrapper script has redirected the descriptor. Open MPI reads standard output through a terminal. */
    private static boolean isReadBy(ProcessHandle parent, Path own) {
        String target = FileTypes.target(own);
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + parent.pid() + "/fd"))) {
            return FileTypes.isTerminal(own)
                    || (target.startsWith("pipe:")
                            && descriptors.map(FileTypes::target).anyMatch(target::equals));
        } catch (IOException gone) {
            return false;
        }
    }
}
