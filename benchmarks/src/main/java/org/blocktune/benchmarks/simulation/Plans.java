package org.blocktune.benchmarks.simulation;

import java.util.List;
import java.util.stream.IntStream;
import org.blocktune.transport.message.BlockPlan;
import org.blocktune.transport.message.Member;

/** Blocks for a core that has no real ranks. */
public final class Plans {
    private Plans() {}

    /** On a host of its own. */
    public static BlockPlan block(int id, int size) {
        return new BlockPlan(
                id,
                IntStream.rangeClosed(1, size)
                        .mapToObj(member -> new Member(id * size + member, "host" + id, "127.0.0.1", 1, List.of()))
                        .toList());
    }
}
