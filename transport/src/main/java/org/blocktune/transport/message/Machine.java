package org.blocktune.transport.message;

import java.util.List;

/**
 * What a worker rank finds where it runs.
 *
 * @param address how other hosts reach this one
 * @param cores how many this rank may use
 * @param affinity which they are, as in {@code 0-3,8}: the ranks of a host that have the same text share their cores
 * @param boundToOneCore whether this rank is held to one core, with its hardware threads, on a host that has more
 */
public record Machine(
        String host, String address, int cores, String affinity, boolean boundToOneCore, GpuInventory gpus) {
    /** A rank that may use {@code cores} of its host's {@code hostCores}, the same ones as the other ranks there. */
    public Machine(String host, String address, int cores, int hostCores, List<String> gpus) {
        this(host, address, cores, "", cores == 1 && hostCores > 1, GpuInventory.of(gpus));
    }

    public Machine withGpus(GpuInventory others) {
        return new Machine(host, address, cores, affinity, boundToOneCore, others);
    }
}
