package org.blocktune.examples.selfplay;

/**
 * The rules of Connect Four, on bitboards. A position is two {@code long}s: the stones of the player to move
 * ({@code mine}) and the other's ({@code theirs}). Each column takes {@code rows + 1} bits, from the bottom up. Its top
 * bit is always clear, so that no line runs on into the next column.
 */
final class Board {
    static final int MIN_SIDE = 4;

    private final int columns;
    private final int rows;
    private final long allCells;
    private final int[] cellOfBit = new int[Long.SIZE];

    Board(int columns, int rows) {
        if (columns < MIN_SIDE || rows < MIN_SIDE || columns * (rows + 1L) > Long.SIZE) {
            throw new IllegalArgumentException("a board of " + columns + " columns and " + rows
                    + " rows is not possible: both must be at least 4, and columns * (rows + 1) at most 64");
        }
        this.columns = columns;
        this.rows = rows;
        long all = 0;
        for (int cell = 0; cell < cells(); cell++) {
            int bit = cell + cell / rows;
            all |= 1L << bit;
            cellOfBit[bit] = cell;
        }
        allCells = all;
    }

    int columns() {
        return columns;
    }

    int rows() {
        return rows;
    }

    int cells() {
        return columns * rows;
    }

    /** The bit that a stone dropped in this column lands on, or 0 if the column is full. */
    long drop(long occupied, int column) {
        long bottom = 1L << (column * (rows + 1));
        return (occupied + bottom) & ((bottom << rows) - bottom);
    }

    boolean isFull(long occupied) {
        return occupied == allCells;
    }

    boolean hasFour(long stones) {
        return (fours(stones, 1) | fours(stones, rows) | fours(stones, rows + 1) | fours(stones, rows + 2)) != 0;
    }

    /** The empty cells that would give these stones four in a line. */
    long threats(long stones, long occupied) {
        long gaps = gaps(stones, 1) | gaps(stones, rows) | gaps(stones, rows + 1) | gaps(stones, rows + 2);
        return gaps & allCells & ~occupied;
    }

    /** The cell, from 0 and column after column, of the lowest stone in the set. */
    int firstCell(long stones) {
        return cellOfBit[Long.numberOfTrailingZeros(stones)];
    }

    /** The stones as seen in a mirror, left for right. */
    long mirror(long stones) {
        long mirrored = 0;
        for (int column = 0; column < columns; column++) {
            mirrored = (mirrored << (rows + 1)) | ((stones >>> (column * (rows + 1))) & ((1L << rows) - 1));
        }
        return mirrored;
    }

    /** Where a line of four starts, in the direction whose neighbours lie {@code step} bits apart. */
    private static long fours(long stones, int step) {
        long pairs = stones & (stones >>> step);
        return pairs & (pairs >>> (2 * step));
    }

    /** The bits that have three stones around them in that direction: three on one side, or two and one. */
    private static long gaps(long stones, int step) {
        long twoBefore = (stones << step) & (stones << (2 * step));
        long twoAfter = (stones >>> step) & (stones >>> (2 * step));
        return (twoBefore & ((stones << (3 * step)) | (stones >>> step)))
                | (twoAfter & ((stones >>> (3 * step)) | (stones << step)));
    }
}
