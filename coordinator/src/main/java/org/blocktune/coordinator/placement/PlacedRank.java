package org.blocktune.coordinator.placement;

import java.util.List;
import org.blocktune.transport.message.Machine;
import org.blocktune.transport.message.Member;

/** A rank that has a place in a block. */
record PlacedRank(int rank, int block, Machine machine) {
    /** Equal for ranks that run on the same cores. */
    List<String> cores() {
        return List.of(machine.host(), machine.affinity());
    }

    Member member(long ranksOnItsCores, List<String> gpus) {
        int threads = (int) Math.max(1, machine.cores() / ranksOnItsCores);
        return new Member(rank, machine.host(), machine.address(), threads, gpus);
    }
}
