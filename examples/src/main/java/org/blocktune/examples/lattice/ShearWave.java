package org.blocktune.examples.lattice;

import org.blocktune.worker.Block;

/**
 * The flow u = A sin(k·r), at right angles to k, whose amplitude decays as exp(−ν k² t) in a fluid of viscosity ν. One
 * wavelength fits the grid each way, so the wave runs diagonally, and a fault on any side of a halo would spoil it.
 */
final class ShearWave {
    /** Far below the speed of sound, 1/√3, so that the flow is nearly incompressible. */
    private static final double FIRST_AMPLITUDE = 0.01;
    /** Below this, an amplitude is mostly rounding. */
    private static final double MIN_AMPLITUDE = 1e-13;

    private final Tile tile;
    private final double waveX;
    private final double waveY;
    private final double waveNumber;

    ShearWave(Tile tile) {
        this.tile = tile;
        waveX = 2 * Math.PI / tile.x().cells();
        waveY = 2 * Math.PI / tile.y().cells();
        waveNumber = Math.hypot(waveX, waveY);
    }

    FlowField start() {
        FlowField field = FlowField.empty(tile);
        for (int y = 0; y < tile.y().length(); y++) {
            for (int x = 0; x < tile.x().length(); x++) {
                double speed = FIRST_AMPLITUDE * sine(x, y);
                int cell = field.index(x, y);
                field.values()[cell + FlowField.DENSITY] = 1;
                field.values()[cell + FlowField.VELOCITY_X] = -speed * waveY / waveNumber;
                field.values()[cell + FlowField.VELOCITY_Y] = speed * waveX / waveNumber;
            }
        }
        return field;
    }

    /** Projects the whole grid's velocity on the wave. Every rank of the block must call it. */
    double amplitude(FlowField field, Block block) {
        double[] sum = {0};
        for (int y = 0; y < tile.y().length(); y++) {
            for (int x = 0; x < tile.x().length(); x++) {
                int cell = field.index(x, y);
                double across = waveX * field.values()[cell + FlowField.VELOCITY_Y]
                        - waveY * field.values()[cell + FlowField.VELOCITY_X];
                sum[0] += across / waveNumber * sine(x, y);
            }
        }
        block.sum(sum);
        return 2 * sum[0] / tile.gridCells();
    }

    /** The viscosity that takes the wave from one amplitude to another in so many steps. */
    double viscosity(double before, double after, int steps) {
        if (!(after > MIN_AMPLITUDE)) {
            throw new IllegalStateException("the wave has died out: use fewer steps or a larger grid");
        }
        return Math.log(before / after) / (waveNumber * waveNumber * steps);
    }

    /** Uses StrictMath, because Math.sin may differ in its last bit from one machine to another. */
    private double sine(int x, int y) {
        return StrictMath.sin(waveX * (tile.x().start() + x) + waveY * (tile.y().start() + y));
    }
}
