package org.blocktune.examples.lattice;

import java.io.IOException;
import org.blocktune.worker.Block;
import org.blocktune.worker.Objective;
import org.blocktune.worker.Params;
import org.blocktune.worker.Trial;

/**
 * Lets a shear wave decay at the trial's relaxation rate, and returns how far its viscosity is from the wanted one, as
 * |log(measured / wanted)|.
 */
public final class Lattice implements Objective {
    /** The run has this many intervals. The first is not measured, because the stresses must first build up. */
    private static final int INTERVALS = 6;

    private record Args(int width, int height, int steps, double viscosity) {
        static Args of(Params values) {
            Args args = new Args(
                    values.integer("width"),
                    values.integer("height"),
                    values.integer("steps"),
                    values.real("viscosity"));
            if (Math.min(args.width, args.height) < 3 || args.steps < INTERVALS || !(args.viscosity > 0)) {
                throw new IllegalArgumentException("width and height must be at least 3, steps at least " + INTERVALS
                        + " and viscosity above 0, not " + values);
            }
            return args;
        }
    }

    /** Blocktune calls this before any trial, so that a wrong or misspelt argument refuses the sweep. */
    public static void checkArgs(Params args) {
        args.allowOnly("width", "height", "steps", "viscosity");
        Args.of(args);
    }

    @Override
    public double evaluate(Trial trial) throws IOException {
        Args args = Args.of(trial.args());
        int steps = args.steps();
        Block block = trial.block();
        Tile tile = Tile.of(args.width(), args.height(), block.size(), block.rank());
        ShearWave wave = new ShearWave(tile);
        Fluid fluid = new Fluid(wave.start(), trial.params().real("rate"));
        double firstMass = mass(fluid, block);

        int interval = steps / INTERVALS;
        double firstAmplitude = Double.NaN;
        double mismatch = Double.NaN;
        for (int step = 1; step <= steps; step++) {
            fluid.step(block);
            if (step == interval) {
                firstAmplitude = wave.amplitude(fluid.field(), block);
            } else if (step % interval == 0 || step == steps) {
                double viscosity =
                        wave.viscosity(firstAmplitude, wave.amplitude(fluid.field(), block), step - interval);
                mismatch = Math.abs(Math.log(viscosity / args.viscosity()));
                trial.record("viscosity", viscosity);
                trial.report(step, mismatch);
            }
        }
        trial.record("mass_drift", Math.abs(mass(fluid, block) / firstMass - 1));
        NpyFile.write(trial.directory().resolve("field.npy"), fluid.field(), block);
        return mismatch;
    }

    private static double mass(Fluid fluid, Block block) {
        double[] mass = {fluid.field().mass()};
        block.sum(mass);
        return mass[0];
    }
}
