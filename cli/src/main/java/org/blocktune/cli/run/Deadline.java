package org.blocktune.cli.run;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.blocktune.cli.launch.SupervisorLink;
import org.blocktune.transport.launcher.ProgramOutput;
import org.jspecify.annotations.Nullable;

/** When a launch must end: at its {@code time_limit}, and in any case shortly before its Slurm job does. */
final class Deadline {
    /** Time to stop the trials and write the history; a tenth of what is left, if that is less. */
    private static final long MARGIN_MILLIS = 30_000;

    private Deadline() {}

    /** In milliseconds since 1970; {@code Long.MAX_VALUE} for none. */
    static long of(@Nullable Duration timeLimit, Map<String, String> env) {
        long limit = timeLimit == null
                ? Long.MAX_VALUE
                : ManagementFactory.getRuntimeMXBean().getStartTime()
                        + timeLimit
                                .minus(SupervisorLink.restartAfter().orElse(Duration.ZERO))
                                .toMillis();
        return Math.min(limit, beforeJobEnd(jobEnd(env), System.currentTimeMillis()));
    }

    /** {@code end} is in seconds since 1970. One in the past is ignored: the job was extended, or the variable is stale. */
    static long beforeJobEnd(String end, long now) {
        long left = end.matches("\\d{1,12}") ? Long.parseLong(end) * 1000 - now : 0;
        return left > 0 ? now + left - Math.min(MARGIN_MILLIS, left / 10) : Long.MAX_VALUE;
    }

    /** A Slurm that does not set the variable, such as 22.05, is asked. For an array's own id it lists every task. */
    private static String jobEnd(Map<String, String> env) {
        String job = env.getOrDefault("SLURM_JOB_ID", "");
        if (env.containsKey("SLURM_JOB_END_TIME") || !job.matches("\\d+")) {
            return env.getOrDefault("SLURM_JOB_END_TIME", "");
        }
        Map<String, String> withSeconds = new HashMap<>(env);
        withSeconds.put("SLURM_TIME_FORMAT", "%s");
        List<String> squeue = List.of("squeue", "--noheader", "--jobs=" + job, "--format=%A %e");
        return ProgramOutput.of(squeue, withSeconds, Duration.ofSeconds(10))
                .text()
                .lines()
                .filter(line -> line.matches(job + " +\\d+ *"))
                .map(line -> line.substring(job.length()).strip())
                .findFirst()
                .orElse("");
    }
}
