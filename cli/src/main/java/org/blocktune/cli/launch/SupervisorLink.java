package org.blocktune.cli.launch;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.blocktune.model.Threads;
import org.blocktune.model.host.ThisHost;

/**
 * Rank 0's end of its link to the {@link Supervisor}, through the streams that mpirun forwards, so it needs no shared file
 * and no port. Commands come as lines of standard input. Marked lines of standard error are its heartbeats and its exit status.
 */
public final class SupervisorLink {
    /** Holds the mark, which is new for each launch. */
    static final String VARIABLE = "BLOCKTUNE_LAUNCH_MARK";

    static final String DRAIN = "drain";
    static final String HALT = "halt";
    /** Followed by the process id and the host, as is {@link #JOINED}. */
    static final String STARTING = "starting";

    static final String JOINED = "joined";
    /** Followed by the host of each rank, with commas. */
    static final String BEGUN = "begun";
    /** Followed by the exit status, and by {@link #SIGNALLED} if rank 0 was told to stop. */
    static final String EXIT = "exit";

    static final String SIGNALLED = " signalled";
    /** Set for a restart: the milliseconds since the supervisor started. */
    private static final String RESTART_AFTER = "BLOCKTUNE_LAUNCH_RESTART_AFTER";

    private final String mark = System.getenv(VARIABLE);
    private volatile String state = STARTING;

    private SupervisorLink() {}

    /** The variables of a new launch. */
    static Map<String, String> variables(boolean restart) {
        String mark = "[" + UUID.randomUUID() + "]";
        return restart
                ? Map.of(
                        VARIABLE,
                        mark,
                        RESTART_AFTER,
                        Long.toString(ManagementFactory.getRuntimeMXBean().getUptime()))
                : Map.of(VARIABLE, mark);
    }

    /** How long the earlier launches of this same command took; empty unless this is a restart. */
    public static Optional<Duration> restartAfter() {
        return Optional.ofNullable(System.getenv(RESTART_AFTER))
                .map(millis -> Duration.ofMillis(Long.parseLong(millis)));
    }

    public static boolean isSupervised() {
        return System.getenv(VARIABLE) != null;
    }

    /** Empty under a plain mpirun. Any rank may use its link to say that the job cannot start. */
    static Optional<SupervisorLink> find() {
        return isSupervised() ? Optional.of(new SupervisorLink()) : Optional.empty();
    }

    /** On rank 0: starts to read the supervisor's commands, and to send heartbeats. */
    void start(Signals signals) {
        Threads.start("supervisor-commands", () -> readCommands(signals));
        Threads.start("supervisor-heartbeat", () -> {
            while (sendHeartbeat()) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(500));
            }
        });
    }

    /** All ranks have joined the job. */
    void joined() {
        state = JOINED;
        sendHeartbeat();
    }

    /** The launch is in the journal, so that another launch could go on with it. */
    void begun(List<String> hostsOfWorkers) {
        send(BEGUN + " " + ThisHost.name() + "," + String.join(",", hostsOfWorkers));
    }

    /** Says whether the status could be sent. */
    boolean exit(int status, boolean signalled) {
        System.out.flush();
        return send(EXIT + " " + status + (signalled ? SIGNALLED : ""));
    }

    private boolean sendHeartbeat() {
        return send(state + " " + ProcessHandle.current().pid() + " " + ThisHost.name());
    }

    private boolean send(String message) {
        System.err.print(mark + message + "\n");
        return !System.err.checkError();
    }

    private static void readCommands(Signals signals) {
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
                .lines()
                .takeWhile(DRAIN::equals)
                .forEach(command -> signals.drain.complete(null));
        signals.halt.complete(null); // It was told to, or the input ended because the launcher was killed.
    }
}
