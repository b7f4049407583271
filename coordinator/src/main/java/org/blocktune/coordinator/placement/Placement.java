package org.blocktune.coordinator.placement;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.blocktune.model.BadInputException;
import org.blocktune.transport.message.BlockPlan;
import org.blocktune.transport.message.GpuInventory;
import org.blocktune.transport.message.Machine;
import org.blocktune.transport.message.Member;
import org.jspecify.annotations.Nullable;

/** Which ranks form which block, with which GPUs, and what the user should hear about it. */
public record Placement(List<BlockPlan> blocks, List<String> warnings) {
    /**
     * A pure function of its arguments.
     *
     * @param workersByRank every rank but the coordinator
     * @param gpusPerRank null for 1 on a host that has GPUs, and 0 on one that has none
     * @throws BadInputException if there are too few ranks for one block, or too few GPUs on a host
     */
    public static Placement of(SortedMap<Integer, Machine> workersByRank, int blockSize, @Nullable Double gpusPerRank) {
        if (workersByRank.size() < blockSize) {
            throw new BadInputException("a block needs " + count(blockSize, "worker rank") + ", and the job has "
                    + workersByRank.size() + ", since rank 0 only coordinates. Start it with " + launchWith(blockSize)
                    + (workersByRank.isEmpty() ? "" : ", or lower block_size"));
        }
        List<String> warnings = new ArrayList<>();
        SortedMap<Integer, Machine> usable = withUsableGpus(workersByRank, gpusPerRank, warnings);
        int workers = usable.size();
        if (workers < blockSize) {
            throw new BadInputException(
                    String.join(". ", warnings) + ". Have the driver fixed, or set gpus_per_rank: 0 to run on CPUs");
        }
        List<List<Integer>> groups = group(usable, blockSize);
        Map<Integer, PlacedRank> placed = new TreeMap<>();
        for (int block = 0; block < groups.size(); block++) {
            for (int rank : groups.get(block)) {
                placed.put(rank, new PlacedRank(rank, block, Objects.requireNonNull(usable.get(rank))));
            }
        }
        Map<Integer, List<String>> gpus = GpuShares.assign(placed.values(), gpusPerRank, warnings);
        Map<List<String>, Long> sharing =
                placed.values().stream().collect(Collectors.groupingBy(PlacedRank::cores, Collectors.counting()));

        List<BlockPlan> blocks = new ArrayList<>();
        for (List<Integer> group : groups) {
            List<Member> members = group.stream()
                    .map(placed::get)
                    .map(worker -> worker.member(
                            sharing.getOrDefault(worker.cores(), 1L), gpus.getOrDefault(worker.rank(), List.of())))
                    .toList();
            blocks.add(new BlockPlan(blocks.size(), members));
        }
        if (placed.size() < workers) {
            warnings.add(count(workers - placed.size(), "worker rank") + " of " + workers
                    + " will stay idle, since blocks have " + blockSize + " ranks. For " + count(groups.size(), "block")
                    + ", " + launchWith(placed.size()) + " is enough; for " + (groups.size() + 1) + ", use "
                    + launchWith(placed.size() + blockSize));
        }
        long bound = placed.values().stream()
                .filter(worker -> worker.machine().boundToOneCore())
                .count();
        if (bound > 0) {
            warnings.add(count(bound, "worker rank") + (bound == 1 ? " is" : " are each")
                    + " bound to one core of a host that has more, and a trial's threads and data loaders share that"
                    + " core. Pass --bind-to none to mpirun, or ask the batch system for more cores");
        }
        return new Placement(List.copyOf(blocks), List.copyOf(warnings));
    }

    /** Leaves out the hosts whose GPUs have failed, where a trial would crawl along on the CPU. */
    private static SortedMap<Integer, Machine> withUsableGpus(
            SortedMap<Integer, Machine> workers, @Nullable Double gpusPerRank, List<String> warnings) {
        SortedMap<Integer, Machine> usable = new TreeMap<>();
        Map<String, String> failed = new TreeMap<>();
        workers.forEach((rank, machine) -> {
            if (machine.gpus().status() == GpuInventory.Status.FAILED && !Objects.equals(gpusPerRank, 0.0)) {
                failed.put(machine.host(), String.valueOf(machine.gpus().problem()));
            } else {
                usable.put(rank, machine.withGpus(machine.gpus().usable(gpusPerRank)));
            }
        });
        failed.forEach(
                (host, problem) -> warnings.add(host + " takes no trials, since it has no GPU that works: " + problem));
        return usable;
    }

    /** Fills blocks within each host first. What is left over spans as few hosts as a greedy choice finds. */
    private static List<List<Integer>> group(SortedMap<Integer, Machine> workers, int size) {
        Map<String, Deque<Integer>> hosts = new LinkedHashMap<>();
        workers.forEach((rank, machine) -> hosts.computeIfAbsent(machine.host(), host -> new ArrayDeque<>())
                .add(rank));
        List<List<Integer>> groups = new ArrayList<>();
        for (Deque<Integer> host : hosts.values()) {
            while (host.size() >= size) {
                groups.add(take(host, size));
            }
        }
        while (groups.size() < workers.size() / size) {
            List<Integer> group = new ArrayList<>();
            while (group.size() < size) {
                int missing = size - group.size();
                Comparator<Deque<Integer>> exactThenLargest = Comparator.comparing(
                                (Deque<Integer> host) -> host.size() == missing)
                        .thenComparing(Deque::size);
                group.addAll(take(Collections.max(hosts.values(), exactThenLargest), missing));
            }
            groups.add(group);
        }
        groups.sort(Comparator.comparing(group -> group.get(0)));
        return groups;
    }

    private static List<Integer> take(Deque<Integer> ranks, int atMost) {
        List<Integer> taken = new ArrayList<>();
        while (taken.size() < atMost && !ranks.isEmpty()) {
            taken.add(ranks.remove());
        }
        return taken;
    }

    static String launchWith(int workers) {
        return "mpirun -n " + (workers + 1) + " (or --ranks " + (workers + 1) + ", or --local " + workers + ")";
    }

    static String count(long n, String noun) {
        return n + " " + noun + (n == 1 ? "" : "s");
    }
}
