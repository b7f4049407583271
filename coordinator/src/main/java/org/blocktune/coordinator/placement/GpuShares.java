package org.blocktune.coordinator.placement;

import static org.blocktune.coordinator.placement.Placement.count;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.blocktune.model.BadInputException;
import org.blocktune.transport.message.GpuInventory;
import org.jspecify.annotations.Nullable;

/** Hands out one host's GPUs. */
final class GpuShares {
    private final String host;
    private final List<PlacedRank> workers;
    private final List<String> gpus;
    private final Optional<String> problem;
    private final Map<String, Set<Integer>> blocksByGpu = new HashMap<>();

    private GpuShares(String host, List<PlacedRank> workers) {
        this.host = host;
        this.workers = workers;
        gpus = workers.stream()
                .map(worker -> worker.machine().gpus())
                .flatMap(seen -> seen.ids().stream().map(seen::identity))
                .distinct()
                .toList();
        problem = workers.stream()
                .map(worker -> worker.machine().gpus().problem())
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** The GPUs of each rank that gets any. */
    static Map<Integer, List<String>> assign(
            Collection<PlacedRank> workers, @Nullable Double gpusPerRank, List<String> warnings) {
        Map<Integer, List<String>> assigned = new HashMap<>();
        if (gpusPerRank != null && gpusPerRank == 0) {
            return assigned;
        }
        Map<String, List<PlacedRank>> hosts = workers.stream()
                .collect(Collectors.groupingBy(w -> w.machine().host(), LinkedHashMap::new, Collectors.toList()));
        List<String> without = new ArrayList<>();
        int idle = 0;
        for (Map.Entry<String, List<PlacedRank>> entry : hosts.entrySet()) {
            GpuShares shares = new GpuShares(entry.getKey(), entry.getValue());
            if (gpusPerRank == null && shares.gpus.isEmpty()) {
                without.add(shares.host);
                shares.problem.ifPresent(why -> warnings.add("trials on " + shares.host + " get no GPU: " + why));
            } else {
                shares.handOut(gpusPerRank, assigned);
                shares.problem.ifPresent(why -> warnings.add("a GPU of " + shares.host + " is left out: " + why));
                idle += shares.gpus.size() - shares.blocksByGpu.size();
            }
        }
        if (!without.isEmpty() && without.size() < hosts.size()) {
            warnings.add("trials on " + String.join(", ", without) + " get no GPU, though those on other hosts do."
                    + " Set gpus_per_rank to 1 to refuse such a host, or to 0 to use no GPU anywhere");
        }
        if (idle > 0) {
            warnings.add(count(idle, "GPU") + " will stay idle. --ranks auto starts as many workers as the GPUs serve");
        }
        if (hasBlockWithSeveralInstances(workers, assigned)) {
            warnings.add("a block has several MIG instances on one host. CUDA may show a process only the first, and"
                    + " NCCL does not run across them: use block_size 1 and at most one instance a rank");
        }
        return assigned;
    }

    private static boolean hasBlockWithSeveralInstances(
            Collection<PlacedRank> workers, Map<Integer, List<String>> gpus) {
        Set<String> seen = new HashSet<>();
        for (PlacedRank worker : workers) {
            for (String gpu : gpus.getOrDefault(worker.rank(), List.of())) {
                if (gpu.startsWith("MIG-")
                        && !seen.add(worker.block() + " " + worker.machine().host())) {
                    return true;
                }
            }
        }
        return false;
    }

    private void handOut(@Nullable Double gpusPerRank, Map<Integer, List<String>> assigned) {
        GpuDemand demand = GpuDemand.of(gpusPerRank == null ? 1 : gpusPerRank);
        // Ranks may see different lists, and those with the least choice choose first. Taking a block at a time, and
        // the least used GPUs, keeps the loads within one of each other, so a rank is refused only when none would do.
        List<PlacedRank> order = workers.stream()
                .sorted(Comparator.comparing(
                                (PlacedRank w) -> w.machine().gpus().ids().size())
                        .thenComparing(PlacedRank::block))
                .toList();
        for (PlacedRank worker : order) {
            GpuInventory seen = worker.machine().gpus();
            Function<String, Set<Integer>> users = id -> blocksByGpu.getOrDefault(seen.identity(id), Set.of());
            List<String> own = seen.ids().stream()
                    .filter(id -> users.apply(id).size() < demand.sharers()
                            && !users.apply(id).contains(worker.block()))
                    .sorted(Comparator.comparing(id -> users.apply(id).size()))
                    .limit(demand.each())
                    .toList();
            if (own.size() < demand.each()) {
                throw new BadInputException(shortage(worker, demand, gpusPerRank));
            }
            own.forEach(gpu -> blocksByGpu
                    .computeIfAbsent(seen.identity(gpu), unused -> new HashSet<>())
                    .add(worker.block()));
            assigned.put(worker.rank(), own);
        }
    }

    private String shortage(PlacedRank refused, GpuDemand demand, @Nullable Double gpusPerRank) {
        String setting = "gpus_per_rank is "
                + (gpusPerRank == null
                        ? "1 (the default where there are GPUs)"
                        : plain(BigDecimal.valueOf(gpusPerRank)));
        if (gpus.isEmpty()) {
            return setting + ", and " + host + " has 0 GPUs for this job"
                    + problem.map(why -> " (" + why + ")").orElse("")
                    + ". Ask the batch system for GPUs, check CUDA_VISIBLE_DEVICES and nvidia-smi there, or set"
                    + " gpus_per_rank: 0";
        }
        String has = host + " has " + count(gpus.size(), "GPU") + " (" + String.join(",", gpus) + ")";
        int largest = Collections.max(workers.stream()
                .collect(Collectors.toMap(PlacedRank::block, worker -> 1, Integer::sum))
                .values());
        long needed = (long) largest * demand.each();
        if (needed > gpus.size()) {
            return setting + ", so a block's " + count(largest, "rank") + " on " + host + " must have "
                    + count(needed, "GPU") + ", and " + has + ". A GPU is never shared within a block. Lower "
                    + (largest > 1 ? "block_size or " : "") + "gpus_per_rank (0 uses none), or ask for more GPUs";
        }
        int served = demand.ranksServedBy(gpus.size());
        if (workers.size() <= served) {
            return setting + ", and " + has + ", but rank " + refused.rank() + " sees only ["
                    + String.join(",", refused.machine().gpus().ids())
                    + "], which leaves it too few. Let every rank see all the job's GPUs on its host";
        }
        int sharers = (workers.size() + gpus.size() - 1) / gpus.size();
        BigDecimal fits = sharers == 1
                ? BigDecimal.valueOf(gpus.size() / workers.size())
                : BigDecimal.ONE.divide(BigDecimal.valueOf(sharers), new MathContext(2, RoundingMode.DOWN));
        return setting + ", and " + has + ", enough for " + served + " of its " + count(workers.size(), "worker rank")
                + ". Start at most " + served + " there: --ranks auto does, and on one host so does "
                + Placement.launchWith(served) + ". Or set gpus_per_rank: " + plain(fits)
                + (sharers == 1 ? "" : " to share GPUs between blocks") + ", or 0 to use none";
    }

    private static String plain(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }
}
