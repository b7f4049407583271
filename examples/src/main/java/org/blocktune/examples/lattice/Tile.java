package org.blocktune.examples.lattice;

/** The rectangle of the grid that one rank owns. Ranks are laid out row by row. */
record Tile(TileAxis x, TileAxis y) {
    /** Lays the ranks out as near to a square as their number allows, which keeps the halos short. */
    static Tile of(int width, int height, int ranks, int rank) {
        int fewer = (int) Math.sqrt(ranks);
        while (ranks % fewer != 0) {
            fewer--;
        }
        int rows = width >= height ? fewer : ranks / fewer;
        int columns = ranks / rows;
        if (width < columns || height < rows) {
            throw new IllegalArgumentException(
                    "%d by %d ranks cannot share a grid of %d by %d cells: use a larger grid or a smaller block"
                            .formatted(columns, rows, width, height));
        }
        return new Tile(new TileAxis(width, columns, rank % columns), new TileAxis(height, rows, rank / columns));
    }

    /** The rank to the left (−1) or right (1). */
    int neighbourX(int side) {
        return y.part() * x.parts() + x.neighbour(side);
    }

    /** The rank below (−1) or above (1). */
    int neighbourY(int side) {
        return y.neighbour(side) * x.parts() + x.part();
    }

    /** Where a row of this tile starts among the whole grid's cells, counted row by row. */
    long firstCell(int row) {
        return (long) (y.start() + row) * x.cells() + x.start();
    }

    long gridCells() {
        return (long) x.cells() * y.cells();
    }
}
