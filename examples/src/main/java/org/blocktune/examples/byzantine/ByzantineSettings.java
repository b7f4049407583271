package org.blocktune.examples.byzantine;

import org.blocktune.examples.byzantine.LearningRateSchedule.Decay;
import org.blocktune.examples.network.Solver;
import org.blocktune.worker.Params;

/**
 * A trial's settings and their defaults. The README explains each.
 *
 * @param liars how many workers really lie
 * @param declared how many liars the rule is told to expect
 */
record ByzantineSettings(
        int workers,
        int liars,
        Attack attack,
        double strength,
        AggregationRule rule,
        int declared,
        int steps,
        int batch,
        int hidden,
        String solver,
        double momentum,
        LearningRateSchedule schedule,
        double l1,
        double l2,
        String evaluateEvery,
        String checkpointEvery) {

    static ByzantineSettings of(Params values) {
        ByzantineSettings settings = read(values);
        settings.checkCounts();
        return settings;
    }

    /** Checks each value alone: whether the counts fit together may depend on a trial's parameters. */
    static void check(Params args) {
        args.allowOnly(
                "workers",
                "attack",
                "rule",
                "liars",
                "strength",
                "declared",
                "steps",
                "batch",
                "hidden",
                "solver",
                "momentum",
                "lr",
                "decay",
                "end_fraction",
                "power",
                "l1",
                "l2",
                "evaluate_every",
                "checkpoint_every");
        ByzantineSettings settings = read(args);
        Solver.named(settings.solver, 0, settings.momentum);
        Periodicity.parse("evaluate_every", settings.evaluateEvery, System::nanoTime);
        Periodicity.parse("checkpoint_every", settings.checkpointEvery, System::nanoTime);
    }

    private void checkCounts() {
        rule.check(workers, declared);
        if (liars < 0 || liars >= workers) {
            throw new IllegalArgumentException(
                    "liars is " + liars + ", but among " + workers + " workers it must be from 0 to " + (workers - 1));
        }
    }

    private static ByzantineSettings read(Params values) {
        int workers = values.count("workers", 11);
        Attack attack = values.choice("attack", Attack.SIGN_FLIP);
        AggregationRule rule = values.choice("rule", AggregationRule.MEDIAN);
        return new ByzantineSettings(
                workers,
                values.integer("liars", 2),
                attack,
                values.real("strength", attack.defaultStrength()),
                rule,
                values.integer("declared", rule.tolerance(workers)),
                values.count("steps", 200),
                values.count("batch", 16),
                values.count("hidden", 32),
                values.text("solver", "sgd"),
                values.real("momentum", 0.9),
                new LearningRateSchedule(
                        values.real("lr", 0.1),
                        values.choice("decay", Decay.FIXED),
                        values.real("end_fraction", 0.1),
                        values.real("power", 2)),
                values.real("l1", 0),
                values.real("l2", 0),
                values.text("evaluate_every", "25"),
                values.text("checkpoint_every", "10s"));
    }
}
