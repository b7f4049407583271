package org.blocktune.coordinator.placement;

import org.blocktune.model.BadInputException;

/**
 * What {@code gpus_per_rank} asks for.
 *
 * @param each how many GPUs a rank sees as its own
 * @param sharers how many ranks, all of different blocks, may have the same GPU
 */
public record GpuDemand(int each, int sharers) {
    /** Throws {@link BadInputException} unless {@code gpusPerRank} is a whole number, or a fraction from 0 to 1. */
    public static GpuDemand of(double gpusPerRank) {
        if (gpusPerRank > 0 && gpusPerRank < 1) {
            // The margin lets 0.3334 and 0.1667 mean a third and a sixth.
            return new GpuDemand(1, (int) (1.001 / gpusPerRank));
        }
        if (!(gpusPerRank >= 0) || gpusPerRank != Math.rint(gpusPerRank)) {
            throw new BadInputException("gpus_per_rank is " + gpusPerRank
                    + ". Give a whole number, 0 for none, or a fraction below 1 to share a GPU between blocks");
        }
        return new GpuDemand((int) gpusPerRank, 1);
    }

    /** How many ranks that many GPUs serve, where each rank needs some. */
    public int ranksServedBy(int gpus) {
        return (int) Math.min(Integer.MAX_VALUE, (long) (gpus / each) * sharers);
    }
}
