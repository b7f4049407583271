package org.blocktune.transport.message;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The GPUs that a rank finds.
 *
 * @param ids as {@code CUDA_VISIBLE_DEVICES} takes them in this rank
 * @param numbers the host's own number for each, or empty. Where Slurm confines each task to its GPU, every id is 0.
 * @param problem what could not be listed, and why
 */
public record GpuInventory(
        List<String> ids,
        List<String> numbers,
        Status status,
        @Nullable String problem) {
    public static final GpuInventory NONE = of(List.of());

    public enum Status {
        /** They are this job's, however few. */
        AVAILABLE,
        /** Slurm schedules them, and gave this job none. */
        UNALLOCATED,
        /** The host has a driver, and no GPU that works. */
        FAILED
    }

    public static GpuInventory of(List<String> ids) {
        return new GpuInventory(ids, List.of(), Status.AVAILABLE, null);
    }

    public static GpuInventory failed(String problem) {
        return new GpuInventory(List.of(), List.of(), Status.FAILED, problem);
    }

    /** Those that trials may get. Unallocated ones take a {@code gpus_per_rank} that the user has set. */
    public GpuInventory usable(@Nullable Double gpusPerRank) {
        return status == Status.UNALLOCATED && gpusPerRank == null
                ? new GpuInventory(List.of(), List.of(), status, problem)
                : new GpuInventory(ids, numbers, status, status == Status.UNALLOCATED ? null : problem);
    }

    /** The same for one GPU in every rank of a host. */
    public String identity(String id) {
        return numbers.isEmpty() ? id : numbers.get(ids.indexOf(id));
    }
}
