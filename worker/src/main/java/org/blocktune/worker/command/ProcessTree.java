package org.blocktune.worker.command;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All the processes that a command started: those in its session, those with its mark in their environment, and the
 * descendants of both. Only one that leaves the session, clears its environment and loses its parent is missed.
 *
 * <p>The guard runs this class with nothing else on its class path, so it uses the JDK alone.
 */
final class ProcessTree {
    /**
     * From TERM to KILL. With {@link #KILL_TIMEOUT}, it stays under the 5 s that the worker allows a runner to stop in.
     */
    private static final Duration GRACE = Duration.ofSeconds(3);
    /** How long to go on sending KILL. A process stuck in a driver dies only when the driver lets it. */
    private static final Duration KILL_TIMEOUT = Duration.ofSeconds(1);

    private static final long TERM_BIT = 1L << (15 - 1);

    private final Set<Long> sessions;
    private final String mark;
    private final long notBefore;
    private final Set<String> unrelated;
    /** Kept so that a process is still known after its parent has died. */
    private final Set<Identity> known = new HashSet<>();

    /** How many more times to wait a millisecond for an exec. An unrelated process may be stuck in one. */
    private int execWaitsLeft = 250;

    private record Identity(long pid, long started) {}

    /**
     * What /proc says of a process.
     *
     * @param image the addresses of its code and stack, which an exec changes
     * @param loading whether an exec has given it memory, but no code yet
     */
    private record Stat(
            Identity identity, long parent, long session, boolean dead, List<String> image, boolean loading) {}

    /**
     * Nothing is read until {@link #end}.
     *
     * @param mark the start of an entry in the environment
     * @param notBefore a time, in the kernel's ticks, at which none of the processes had started
     * @param unrelated entries of /proc that are known not to belong to the command
     */
    ProcessTree(Set<Long> sessions, String mark, long notBefore, Set<String> unrelated) {
        this.sessions = sessions;
        this.mark = mark;
        this.notBefore = notBefore;
        this.unrelated = unrelated;
    }

    /**
     * For the guard: the ticks, "term" or "kill", the mark, and then the sessions, among which a word that is no number
     * is skipped.
     */
    public static void main(String[] args) {
        Set<Long> sessions = new HashSet<>();
        for (int i = 3; i < args.length; i++) {
            if (Character.isDigit(args[i].charAt(0))) {
                sessions.add(Long.valueOf(args[i]));
            }
        }
        ProcessTree tree = new ProcessTree(sessions, args[2], Long.parseLong(args[0]), Set.of());
        if (args[1].equals("kill")) {
            tree.kill(tree.find());
        } else {
            tree.end();
        }
    }

    /** When this process started, in the kernel's ticks. */
    static long ownStart() {
        Stat own = stat(Long.toString(ProcessHandle.current().pid()));
        return own == null ? 0 : own.identity().started();
    }

    /** Whether a process has ended, and its parent has yet to collect its status. */
    static boolean isZombie(long pid) {
        Stat stat = stat(Long.toString(pid));
        return stat != null && stat.dead();
    }

    /** Whether a process, or one that descends from it, has a handler for TERM. */
    static boolean catchesTerm(String pid) {
        return (signalMask(read(pid, "status"), "SigCgt") & TERM_BIT) != 0
                || Stream.of(read(pid, "task/" + pid + "/children").split(" "))
                        .anyMatch(child -> !child.isEmpty() && catchesTerm(child));
    }

    /** Whether a process has ended, or has a signal that it has yet to act on. */
    static boolean isEndedOrSignalled(long pid) {
        String status = read(Long.toString(pid), "status");
        return (signalMask(status, "SigPnd") | signalMask(status, "ShdPnd")) != 0
                || !status.contains("VmSize")
                || isZombie(pid);
    }

    private static long signalMask(String status, String name) {
        int at = status.indexOf(name + ":\t");
        return at < 0 ? 0 : Long.parseUnsignedLong(status, at + name.length() + 2, at + name.length() + 18, 16);
    }

    static List<String> procEntries() {
        String[] entries = new File("/proc").list();
        return entries == null ? List.of() : List.of(entries);
    }

    /**
     * Sends TERM once, so that what a handler starts may finish, and then KILL to whatever is left after the grace.
     * Says whether there was any process.
     */
    boolean end() {
        List<Long> alive = find();
        boolean any = !alive.isEmpty();
        alive.forEach(pid -> ProcessHandle.of(pid).ifPresent(ProcessHandle::destroy));
        long start = System.nanoTime();
        long pauseMillis = 1;
        while (!alive.isEmpty() && System.nanoTime() - start < GRACE.toNanos()) {
            LockSupport.parkNanos(pauseMillis * 1_000_000);
            pauseMillis = Math.min(2 * pauseMillis, 50);
            alive = find();
        }
        kill(alive);
        return any;
    }

    private void kill(List<Long> found) {
        List<Long> alive = found;
        long killed = System.nanoTime();
        while (!alive.isEmpty() && System.nanoTime() - killed < KILL_TIMEOUT.toNanos()) {
            alive.forEach(pid -> ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly));
            LockSupport.parkNanos(5_000_000);
            alive = find();
        }
    }

    private List<Long> find() {
        List<Stat> others = new ArrayList<>();
        List<Long> members = new ArrayList<>();
        for (String entry : procEntries()) {
            Stat stat = Character.isDigit(entry.charAt(0)) && !unrelated.contains(entry) ? stat(entry) : null;
            if (stat == null || stat.dead() || stat.identity().started() < notBefore) {
                continue;
            }
            if (sessions.contains(stat.session()) || known.contains(stat.identity()) || isMarked(entry, stat)) {
                known.add(stat.identity());
                members.add(stat.identity().pid());
            } else {
                others.add(stat);
            }
        }
        for (int i = 0; i < members.size(); i++) {
            for (Stat other : others) {
                if (other.parent() == members.get(i) && known.add(other.identity())) {
                    members.add(other.identity().pid());
                }
            }
        }
        return members;
    }

    /** Includes a process, whatever /proc shows: just after its start, it has neither the session nor the mark. */
    void add(long pid) {
        Stat stat = stat(Long.toString(pid));
        if (stat != null) {
            known.add(stat.identity());
        }
    }

    /** During an exec the environment reads as empty or cut short, so it is then read again. */
    private boolean isMarked(String pid, Stat first) {
        for (Stat before = first; ; execWaitsLeft--) {
            String environment = read(pid, "environ");
            if (environment.startsWith(mark) || environment.contains("\0" + mark)) {
                return true;
            }
            Stat after = stat(pid);
            if (after == null || execWaitsLeft == 0 || !after.identity().equals(first.identity())) {
                return false;
            }
            if (after.image().equals(before.image()) && !(after.loading() && environment.isEmpty())) {
                return false;
            }
            before = after;
            LockSupport.parkNanos(1_000_000);
        }
    }

    /** See proc(5). The name in parentheses may hold anything, so fields count from its end. */
    private static @Nullable Stat stat(String pid) {
        String text = read(pid, "stat");
        String[] fields = text.substring(text.lastIndexOf(')') + 1).strip().split(" ", 27);
        if (fields.length < 27) {
            return null;
        }
        // A process whose first thread has ended shows as a zombie while its other threads run.
        boolean dead = (fields[0].equals("Z") || fields[0].equals("X")) && Long.parseLong(fields[17]) <= 1;
        return new Stat(
                new Identity(Long.parseLong(pid), Long.parseLong(fields[19])),
                Long.parseLong(fields[1]),
                Long.parseLong(fields[3]),
                dead,
                List.of(fields[23], fields[25]),
                !fields[20].equals("0") && fields[23].equals("0"));
    }

    private static String read(String pid, String file) {
        try (InputStream in = new FileInputStream("/proc/" + pid + "/" + file)) {
            return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (IOException goneOrNotOurs) {
            return "";
        }
    }
}
