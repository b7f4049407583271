package org.blocktune.examples.lattice;

import static org.blocktune.examples.lattice.D2Q9.DIRECTIONS;

import org.blocktune.worker.Block;

/**
 * One rank's tile of a periodic fluid, with a single relaxation rate (BGK). A cell's arithmetic does not depend on the
 * tiling, so any number of ranks gives the same bits.
 */
final class Fluid {
    private final Tile tile;
    private final int width;
    private final int height;
    private final Halo halo;
    private final double rate;
    private double[] populations;
    private double[] next;

    /** Starts at equilibrium with the field. */
    Fluid(FlowField start, double rate) {
        if (!(rate > 0 && rate < 2)) {
            throw new IllegalArgumentException("rate is " + rate + ", but the method is stable only between 0 and 2");
        }
        this.rate = rate;
        tile = start.tile();
        width = tile.x().length();
        height = tile.y().length();
        halo = new Halo(tile);
        populations = new double[halo.size()];
        next = new double[halo.size()];
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                for (int direction = 0; direction < DIRECTIONS; direction++) {
                    populations[halo.index(x, y, direction)] =
                            equilibrium(direction, start.values(), start.index(x, y));
                }
            }
        }
    }

    /** Streams, then collides. Every rank of the block must call it. */
    void step(Block block) {
        halo.exchange(populations, block);
        double[] cell = new double[DIRECTIONS];
        double[] moments = new double[FlowField.COMPONENTS];
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                for (int direction = 0; direction < DIRECTIONS; direction++) {
                    cell[direction] = populations[halo.index(x - D2Q9.X[direction], y - D2Q9.Y[direction], direction)];
                }
                D2Q9.moments(cell, moments, 0);
                for (int direction = 0; direction < DIRECTIONS; direction++) {
                    next[halo.index(x, y, direction)] =
                            cell[direction] + rate * (equilibrium(direction, moments, 0) - cell[direction]);
                }
            }
        }
        double[] old = populations;
        populations = next;
        next = old;
    }

    FlowField field() {
        FlowField field = FlowField.empty(tile);
        double[] cell = new double[DIRECTIONS];
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                System.arraycopy(populations, halo.index(x, y, 0), cell, 0, DIRECTIONS);
                D2Q9.moments(cell, field.values(), field.index(x, y));
            }
        }
        return field;
    }

    private static double equilibrium(int direction, double[] moments, int index) {
        return D2Q9.equilibrium(
                direction,
                moments[index + FlowField.DENSITY],
                moments[index + FlowField.VELOCITY_X],
                moments[index + FlowField.VELOCITY_Y]);
    }
}
