package org.blocktune.examples.lattice;

/** A tile's density and velocity: row by row, with three values a cell. */
record FlowField(Tile tile, double[] values) {
    static final int DENSITY = 0;
    static final int VELOCITY_X = 1;
    static final int VELOCITY_Y = 2;
    static final int COMPONENTS = 3;

    static FlowField empty(Tile tile) {
        return new FlowField(
                tile,
                new double
                        [Math.toIntExact(
                                (long) COMPONENTS * tile.x().length() * tile.y().length())]);
    }

    /** Where a cell's values start. */
    int index(int x, int y) {
        return y * rowLength() + x * COMPONENTS;
    }

    int rowLength() {
        return COMPONENTS * tile.x().length();
    }

    double mass() {
        double mass = 0;
        for (int i = DENSITY; i < values.length; i += COMPONENTS) {
            mass += values[i];
        }
        return mass;
    }
}
