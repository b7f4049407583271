package org.blocktune.examples.lattice;

/**
 * One periodic direction of the grid, as one rank sees it. The parts' lengths differ by at most one cell.
 *
 * @param cells of the whole grid
 * @param parts how many ranks share those cells
 * @param part which of them this rank is
 */
record TileAxis(int cells, int parts, int part) {
    /** This rank's first cell. */
    int start() {
        return boundary(part);
    }

    int length() {
        return boundary(part + 1) - start();
    }

    /** The part that lies {@code side} (−1 or 1) from this one. */
    int neighbour(int side) {
        return Math.floorMod(part + side, parts);
    }

    private int boundary(int index) {
        return (int) ((long) cells * index / parts);
    }
}
