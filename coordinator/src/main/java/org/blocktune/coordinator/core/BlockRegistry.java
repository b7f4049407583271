package org.blocktune.coordinator.core;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.blocktune.transport.message.BlockPlan;
import org.jspecify.annotations.Nullable;

/** The blocks, and when each of their ranks was last heard. */
final class BlockRegistry {
    /** A block's health has changed, because of {@code rank}. */
    @FunctionalInterface
    interface Watcher {
        void changed(BlockState block, BlockState.Health before, int rank);
    }

    /** A rank beats only once it has loaded the code to read its set-up, which takes a while on a busy host. */
    private static final long START_UP = 10_000;

    private final List<BlockState> blocks;
    private final Map<Integer, BlockState> blockOfRank = new HashMap<>();
    private final Map<Integer, Long> heard = new HashMap<>();
    private final Set<Integer> left = new HashSet<>();
    private final long timeout;
    private long lastCheck;
    private long nextScan;
    private long lastLeft;

    BlockRegistry(List<BlockPlan> plans, long timeout, long now) {
        this.timeout = timeout;
        lastCheck = now;
        blocks = plans.stream().map(BlockState::new).toList();
        for (BlockState block : blocks) {
            for (int rank : block.ranks) {
                blockOfRank.put(rank, block);
                heard.put(rank, now + START_UP);
            }
        }
    }

    List<BlockState> blocks() {
        return blocks;
    }

    /** Notes a sign of life, and gives the rank's block, or null for a rank that is left over. */
    @Nullable
    BlockState hear(int rank, long now) {
        BlockState block = blockOfRank.get(rank);
        if (block != null) {
            heard.put(rank, now);
            if (block.health != BlockState.Health.ALIVE) {
                nextScan = now;
            }
        }
        return block;
    }

    void leave(int rank, long now) {
        lastLeft = now;
        left.add(rank);
        nextScan = 0;
    }

    boolean hasLeft(int rank) {
        return left.contains(rank);
    }

    /** Whether the whole job may be being stopped, with rank 0's own signal yet to come. */
    boolean anyLeftLately(long now) {
        return !left.isEmpty() && now - lastLeft < timeout;
    }

    void check(long now, Watcher watcher) {
        long gap = now - lastCheck;
        if (gap > timeout / 4) {
            // It was rank 0 that did not listen.
            heard.replaceAll((rank, time) -> Math.max(time, Math.min(now, time + gap)));
        }
        lastCheck = now;
        if (now < nextScan) {
            return;
        }
        nextScan = now + timeout / 16;
        for (BlockState block : blocks) {
            int worst = Collections.max(block.ranks, Comparator.comparingLong(rank -> silence(rank, now)));
            BlockState.Health before = block.health;
            block.health = health(silence(worst, now));
            if (block.health != before) {
                watcher.changed(block, before, worst);
            }
        }
    }

    private long silence(int rank, long now) {
        return left.contains(rank) ? Long.MAX_VALUE : now - heard.getOrDefault(rank, now);
    }

    private BlockState.Health health(long silence) {
        if (silence >= timeout) {
            return silence / 2 >= timeout ? BlockState.Health.GONE : BlockState.Health.LOST;
        }
        return silence >= timeout / 2 ? BlockState.Health.QUIET : BlockState.Health.ALIVE;
    }
}
