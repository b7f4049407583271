package org.blocktune.cli.launch;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Watches the ranks on this host until all have joined. If one dies, Open MPI's others wait in {@code MPI_Init} for ever. */
final class StartingRanks {
    static final long POLL_MILLIS = 250;
    /** mpirun starts a host's ranks one straight after another, so one that is missing for this long died before it was noticed. */
    private static final long TIMEOUT_MILLIS = 10_000;

    private static final Pattern LOCAL_SIZE = Pattern.compile("(?:^|\0)OMPI_COMM_WORLD_LOCAL_SIZE=(\\d{1,9})\0");

    private final Process mpirun;
    private final Set<ProcessHandle> seen = new HashSet<>();
    private int expected;
    private long sinceLastArrival;

    StartingRanks(Process mpirun) {
        this.mpirun = mpirun;
    }

    /** Call every {@link #POLL_MILLIS}. */
    boolean oneIsLost() {
        sinceLastArrival += POLL_MILLIS;
        mpirun.children()
                .filter(child -> !seen.contains(child))
                .forEach(child -> localSize(child).ifPresent(size -> {
                    seen.add(child);
                    expected = size;
                    sinceLastArrival = 0;
                }));
        return !seen.stream().allMatch(ProcessHandle::isAlive)
                || (seen.size() < expected && sinceLastArrival > TIMEOUT_MILLIS);
    }

    /** How many ranks this host should have. Empty for mpirun's other children, which are ssh and srun. */
    private static OptionalInt localSize(ProcessHandle child) {
        Matcher size = LOCAL_SIZE.matcher(environmentOf(child));
        return size.find() ? OptionalInt.of(Integer.parseInt(size.group(1))) : OptionalInt.empty();
    }

    /** Empty for a process that has ended. */
    static String environmentOf(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/environ"), StandardCharsets.ISO_8859_1);
        } catch (IOException gone) {
            return "";
        }
    }
}
