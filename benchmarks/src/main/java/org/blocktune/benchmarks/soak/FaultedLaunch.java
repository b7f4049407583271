package org.blocktune.benchmarks.soak;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Starts one launch of a sweep, deals it faults until it ends, and checks how it ended. */
final class FaultedLaunch {
    private static final long PATIENCE_MILLIS = 240_000;

    /** Whether the launch is under a plain mpirun. */
    final boolean plain;
    /** How many faults came before the sweep had begun. */
    int early;

    private final SoakedSweep sweep;
    private final Queue<Fault> faults;
    private final Random random;
    private final long heartbeatMillis;
    private final List<Integer> liveLeaders = new ArrayList<>(List.of(1, 3));
    private final List<Fault> dealt = new ArrayList<>();
    private boolean doomed;

    FaultedLaunch(SoakedSweep sweep, Queue<Fault> faults, Random random) {
        this.sweep = sweep;
        this.faults = faults;
        this.random = random;
        plain = random.nextInt(4) == 0;
        // On a busy machine, a rank that merely waits for a core must not count as lost.
        double load = ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage();
        heartbeatMillis = 2000 + Math.round(400 * load / Runtime.getRuntime().availableProcessors());
    }

    /** Gives the faults that it took from the queue. */
    List<Fault> run() throws IOException, InterruptedException {
        try (Launch launch = new Launch(sweep.folder, plain, heartbeatMillis)) {
            Process launcher = launch.launcher();
            boolean duringStart = random.nextInt(8) == 0;
            waitFor(() -> !launcher.isAlive()
                    || (duringStart ? launch.rank(Launch.RANKS - 1).isPresent() : launch.hasBegun()));
            while (!doomed && !faults.isEmpty() && launcher.isAlive()) {
                Thread.sleep(random.nextInt(2000));
                if (strike(launch, faults.element())) {
                    dealt.add(faults.remove());
                }
            }
            if (!waitFor(() -> !launcher.isAlive())) {
                sweep.violations.add("the launcher did not return after " + dealt);
            } else if (!isExpected(launcher.exitValue())) {
                sweep.violations.add("exit status " + launcher.exitValue() + " after " + dealt);
            }
            if (!waitFor(() -> launch.processes().isEmpty())) {
                sweep.violations.add("processes were left after " + dealt + ": "
                        + launch.processes().stream().map(ProcessHandle::info).toList());
            }
        }
        return dealt;
    }

    /** False if the victim is not there. */
    private boolean strike(Launch launch, Fault fault) throws IOException, InterruptedException {
        Integer leader = liveLeaders.get(random.nextInt(liveLeaders.size()));
        boolean worker = fault.victim() == Fault.Victim.LEADER || fault.victim() == Fault.Victim.MEMBER;
        boolean freeze = fault.signal() == Fault.Signal.STOP;
        // A plain mpirun ends with any rank, as do MPICH's, and any job before its ranks have joined.
        boolean starting = !launch.hasBegun();
        boolean oneBlock = worker && (freeze || !(plain || Launch.HYDRA || starting));
        List<Long> blocks = (oneBlock ? Stream.of(leader) : liveLeaders.stream())
                .flatMap(rank -> launch.rank(rank).stream())
                .map(ProcessHandle::pid)
                .toList();
        Optional<ProcessHandle> victim = switch (fault.victim()) {
            case LAUNCHER -> Optional.of(launch.launcher().toHandle());
            case RANK_0 -> launch.rank(0);
            case LEADER -> launch.rank(leader);
            case MEMBER -> launch.rank(leader + 1);
        };
        if (victim.isEmpty()) {
            return false;
        }
        // A frozen launcher costs no trial, so it excuses none.
        List<Long> hit = freeze && fault.victim() == Fault.Victim.LAUNCHER ? List.of() : blocks;
        note(Entry.Kind.HIT, hit, 0);
        if (!send(fault.signal().name(), victim.get())) {
            return false;
        }
        double sent = System.currentTimeMillis() / 1e3;
        early += starting ? 1 : 0;
        long frozen = freeze ? random.nextLong(heartbeatMillis * (worker ? 2 : 4)) : 0;
        Files.writeString(
                sweep.folder.resolve("output"),
                "! %s %s, process %d, %d ms%n"
                        .formatted(fault.signal(), fault.victim(), victim.get().pid(), frozen),
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
        if (freeze) {
            Thread.sleep(frozen);
            note(Entry.Kind.WOKEN, hit, sent);
            send("CONT", victim.get());
        } else {
            liveLeaders.remove(leader);
            doomed = !oneBlock || liveLeaders.isEmpty();
        }
        return true;
    }

    private boolean isExpected(int status) {
        if (dealt.isEmpty()) {
            return status == 0;
        }
        if (doomed
                && (plain || dealt.get(dealt.size() - 1).equals(new Fault(Fault.Victim.LAUNCHER, Fault.Signal.KILL)))) {
            return true; // The status is not Blocktune's.
        }
        if (status == 0) {
            return sweep.isFinished();
        }
        if (plain && Launch.HYDRA && status == 9) {
            return true; // Hydra's own, for the ranks that it killed once others had left. Open MPI's is 1.
        }
        return (early > 0 || plain ? Set.of(1, 75) : Set.of(75)).contains(status);
    }

    private void note(Entry.Kind kind, List<Long> leaders, double number) {
        leaders.forEach(leader -> new Entry(kind, leader, 0, 0, number).append(sweep.folder));
    }

    private static boolean send(String signal, ProcessHandle victim) throws IOException, InterruptedException {
        return victim.isAlive()
                && new ProcessBuilder("sh", "-c", "kill -s $0 $1", signal, "" + victim.pid())
                                .start()
                                .waitFor()
                        == 0;
    }

    private static boolean waitFor(BooleanSupplier condition) throws InterruptedException {
        for (long waited = 0; waited < PATIENCE_MILLIS; waited += 100) {
            if (condition.getAsBoolean()) {
                return true;
            }
            Thread.sleep(100);
        }
        return false;
    }
}
