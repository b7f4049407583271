package org.blocktune.cli.launch;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.blocktune.coordinator.placement.GpuDemand;
import org.blocktune.transport.message.GpuInventory;
import org.jspecify.annotations.Nullable;

/**
 * How many ranks a job has, and where.
 *
 * @param ranks rank 0 included
 * @param workersByHost in order, with rank 0 on the first host as well; empty where the launcher places the ranks
 * @param roundRobin whether the launcher should deal the ranks to its hosts in turn
 */
record JobLayout(int ranks, Map<String, Integer> workersByHost, boolean roundRobin) {
    static JobLayout of(int ranks) {
        return new JobLayout(ranks, Map.of(), false);
    }

    static JobLayout on(Map<String, Integer> workersByHost) {
        return new JobLayout(
                1 + workersByHost.values().stream().mapToInt(Integer::intValue).sum(), workersByHost, true);
    }

    /** For {@code auto}: on each node as many workers as its GPUs serve, or as it has cores where no GPU is used. */
    static JobLayout automatic(List<JobHost> nodes, @Nullable Double gpusPerRank, int blockSize) {
        GpuDemand demand = GpuDemand.of(gpusPerRank == null ? 1 : gpusPerRank);
        boolean byGpus = demand.each() > 0
                && (gpusPerRank != null
                        || nodes.stream()
                                .map(JobHost::gpus)
                                .anyMatch(gpus -> gpus.status() == GpuInventory.Status.FAILED
                                        || !gpus.usable(null).ids().isEmpty()));
        int[] workers = nodes.stream()
                .mapToInt(node -> byGpus
                        ? demand.ranksServedBy(
                                node.gpus().usable(gpusPerRank).ids().size())
                        : node.cpuWorkers())
                .toArray();
        int total = Arrays.stream(workers).sum();
        if (total < blockSize) {
            // With too few for one block, start one anyway: placement then refuses it, with what each host has.
            workers[0] += blockSize - total;
        }
        // Workers that fill no block are removed, from the hosts where they would make a block span hosts.
        for (int index = workers.length - 1, excess = total < blockSize ? 0 : total % blockSize; excess > 0; index--) {
            int dropped = Math.min(excess, workers[index] % blockSize);
            workers[index] -= dropped;
            excess -= dropped;
        }
        if (nodes.get(0).name().isEmpty()) {
            return new JobLayout(1 + Arrays.stream(workers).sum(), Map.of(), nodes.size() > 1);
        }
        Map<String, Integer> workersByHost = new LinkedHashMap<>();
        for (int index = 0; index < workers.length; index++) {
            if (workers[index] > 0) {
                workersByHost.put(nodes.get(index).name(), workers[index]);
            }
        }
        return on(workersByHost);
    }

    /** The number of ranks on each host. */
    Map<String, Integer> ranksByHost() {
        Map<String, Integer> ranksByHost = new LinkedHashMap<>(workersByHost);
        workersByHost.keySet().stream().findFirst().ifPresent(first -> ranksByHost.merge(first, 1, Integer::sum));
        return ranksByHost;
    }
}
