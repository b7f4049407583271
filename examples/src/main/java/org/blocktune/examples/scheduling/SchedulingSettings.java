package org.blocktune.examples.scheduling;

import org.blocktune.worker.Params;

/** A trial's settings, other than its files, and their defaults. The README explains each. */
record SchedulingSettings(
        int iterations,
        int episodes,
        int validateEvery,
        int tasks,
        int validationInstances,
        int hidden,
        int rounds,
        Heuristic heuristic,
        BeamSearch search,
        Episode episode,
        Ppo ppo,
        double rate) {

    static void check(Params args) {
        args.allowOnly(
                "iterations",
                "episodes",
                "validate_every",
                "tasks",
                "validation_instances",
                "hidden",
                "rounds",
                "heuristic",
                "beam_width",
                "beam_draws",
                "beam_depth",
                "length",
                "draws",
                "discount",
                "clip",
                "entropy",
                "epochs",
                "lr",
                "training_file",
                "validation_file");
        of(args);
    }

    static SchedulingSettings of(Params values) {
        return new SchedulingSettings(
                values.count("iterations", 40),
                values.count("episodes", 24),
                values.count("validate_every", 10),
                values.count("tasks", 60),
                values.count("validation_instances", 64),
                values.count("hidden", 16),
                values.count("rounds", 1),
                values.choice("heuristic", Heuristic.CRITICAL_PATH),
                new BeamSearch(
                        values.count("beam_width", 3), values.count("beam_draws", 9), values.count("beam_depth", 10)),
                new Episode(values.count("length", 5), values.count("draws", 24), values.real("discount", 0.9)),
                new Ppo(values.real("clip", 0.2), values.real("entropy", 0.01), values.count("epochs", 2)),
                values.real("lr", 1e-3));
    }
}
