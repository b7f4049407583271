package org.blocktune.examples.lattice;

import java.util.List;
import java.util.stream.IntStream;
import org.blocktune.worker.Block;

/**
 * The ring of cells around a tile, which holds what is about to stream in from the neighbours.
 *
 * <p>Columns go first. The rows that follow include the halo's own ends, so a corner reaches the diagonal neighbour in
 * two hops, and four messages serve eight neighbours.
 */
final class Halo {
    /** Sends the populations at {@code edge} to one rank, and puts those from the opposite rank at {@code halo}. */
    private record HaloShift(int[] edge, int[] halo, int to, int from) {}

    private final int width;
    private final int height;
    private final List<HaloShift> shifts;

    Halo(Tile tile) {
        width = tile.x().length();
        height = tile.y().length();
        shifts = List.of(
                new HaloShift(column(width - 1, 1), column(-1, 1), tile.neighbourX(1), tile.neighbourX(-1)),
                new HaloShift(column(0, -1), column(width, -1), tile.neighbourX(-1), tile.neighbourX(1)),
                new HaloShift(row(height - 1, 1), row(-1, 1), tile.neighbourY(1), tile.neighbourY(-1)),
                new HaloShift(row(0, -1), row(height, -1), tile.neighbourY(-1), tile.neighbourY(1)));
    }

    /** How many populations the tile and its halo hold. */
    int size() {
        return Math.toIntExact((width + 2L) * (height + 2L) * D2Q9.DIRECTIONS);
    }

    /** Where a population is kept. The halo is at −1, and at the tile's width or height. */
    int index(int x, int y, int direction) {
        return ((y + 1) * (width + 2) + x + 1) * D2Q9.DIRECTIONS + direction;
    }

    void exchange(double[] populations, Block block) {
        for (HaloShift shift : shifts) {
            double[] leaving = new double[shift.edge().length];
            for (int i = 0; i < leaving.length; i++) {
                leaving[i] = populations[shift.edge()[i]];
            }
            double[] arriving = block.sendReceive(leaving, shift.to(), shift.from());
            for (int i = 0; i < arriving.length; i++) {
                populations[shift.halo()[i]] = arriving[i];
            }
        }
    }

    private int[] column(int x, int side) {
        return IntStream.range(0, height)
                .flatMap(y -> crossing(D2Q9.X, side).map(direction -> index(x, y, direction)))
                .toArray();
    }

    private int[] row(int y, int side) {
        return IntStream.rangeClosed(-1, width)
                .flatMap(x -> crossing(D2Q9.Y, side).map(direction -> index(x, y, direction)))
                .toArray();
    }

    /** Only three of the nine directions cross a given side. */
    private static IntStream crossing(int[] velocities, int side) {
        return IntStream.range(0, D2Q9.DIRECTIONS).filter(direction -> velocities[direction] == side);
    }
}
