package org.blocktune.cli.launch;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.blocktune.model.BadInputException;
import org.jspecify.annotations.Nullable;

/**
 * The job that {@code --ranks} asks for.
 *
 * @param count a number, or {@code auto}
 * @param arguments Blocktune's own, for every rank
 * @param restartArguments those of a restart, which must go on with the stored sweep whatever has become of its file
 */
public record JobRequest(
        String count,
        @Nullable Double gpusPerRank,
        int blockSize,
        Duration heartbeatTimeout,
        List<String> arguments,
        List<String> restartArguments) {
    /** Throws {@link BadInputException} unless {@code --ranks} takes this. */
    public static void checkRanks(String count) {
        if (!count.matches("(?i)auto|[2-9]|[1-9]\\d{1,5}")) {
            throw new BadInputException("--ranks " + count
                    + ": give auto, or a count of at least 2, since rank 0 coordinates and runs no trial");
        }
    }

    boolean isAuto() {
        return count.equalsIgnoreCase("auto");
    }

    boolean countsGpus() {
        return isAuto() && !Objects.equals(gpusPerRank, 0.0);
    }
}
