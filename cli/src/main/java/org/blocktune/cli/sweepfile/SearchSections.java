package org.blocktune.cli.sweepfile;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.blocktune.coordinator.Sweep;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Optimizer;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.Pruner;
import org.blocktune.optimizer.Pruners;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.jspecify.annotations.Nullable;

/** Reads {@code optimizer}, the budget and {@code pruning}. */
final class SearchSections {
    private static final int DEFAULT_TRIALS = 100;
    /** Counting more of a grid would slow every command. */
    private static final int MAX_COUNTED_POINTS = 2000;

    record SearchChoice(String type, Supplier<Optimizer> optimizer, int trials) {}

    private SearchSections() {}

    static SearchChoice search(Section root, List<Setting> settings, Space space, Goal goal, long seed) {
        Section section = Section.typed(
                        root.find("optimizer")
                                .orElse(new KeyedNode("optimizer", new YamlNode.Scalar("bayesian", false, ""))),
                        "{type: genetic, population: 20}")
                .allow(List.of("type", "population", "generations", "points"));
        root.keep("optimizer", section.canonical());
        String type = section.required(
                "type", field -> field.keyword("bayesian", "genetic", "random", "sobol", "grid"), "genetic");
        only(section, type, "genetic", "population", "generations");
        only(section, type, "grid", "points");
        long budget = DEFAULT_TRIALS;
        Supplier<Optimizer> optimizer;
        switch (type) {
            case "genetic" -> {
                int population =
                        section.withDefault("population", field -> field.atLeast(2), Optimizers.DEFAULT_POPULATION);
                optimizer = () -> Optimizers.genetic(space, goal, seed, population);
                if (section.find("generations").isPresent()) {
                    KeyedNode generations = section.at("generations");
                    budget = (long) population * generations.atLeast(1);
                    if (generationsRule(root, generations, settings)) {
                        return new SearchChoice(type, optimizer, root.keep("trials", capped(budget)));
                    }
                }
            }
            case "grid" -> {
                int points = section.withDefault("points", field -> field.atLeast(2), Optimizers.DEFAULT_GRID_POINTS);
                optimizer = () -> Optimizers.grid(space, points);
                budget = Math.max(budget, gridSize(space, points));
            }
            case "random" -> optimizer = () -> Optimizers.random(space, seed);
            case "sobol" -> optimizer = () -> Optimizers.sobol(space, seed);
            default -> optimizer = () -> Optimizers.bayesian(space, goal, seed);
        }
        return new SearchChoice(type, optimizer, root.withDefault("trials", field -> field.atLeast(1), capped(budget)));
    }

    /** Whether {@code generations} gives the budget. A setting beats the file, and of two settings, trials wins. */
    private static boolean generationsRule(Section root, KeyedNode generations, List<Setting> settings) {
        if (root.find("trials").isEmpty()) {
            return true;
        }
        if (Overrides.give(settings, "trials")) {
            return false;
        }
        if (Overrides.give(settings, "optimizer.generations") || Overrides.give(settings, "optimizer")) {
            return true;
        }
        throw generations.problem(
                "this and 'trials' (" + root.at("trials").node().place() + ") both give the budget. Remove one.");
    }

    /** How many trials the sweep should end with: its budget, or fewer where a grid ends first. */
    static int plannedTrials(Sweep sweep) {
        if (!sweep.optimizerType().equals("grid")) {
            return sweep.trials();
        }
        // Only the optimizer knows which points the conditions remove, and which of the first ones are on the grid.
        Optimizer grid = sweep.optimizer().get();
        sweep.first().forEach(grid::start);
        for (int count = sweep.first().size(); count < Math.min(sweep.trials(), MAX_COUNTED_POINTS); count++) {
            Optional<Point> next = grid.ask();
            if (next.isEmpty()) {
                return count;
            }
            grid.tell(next.get(), 0);
        }
        return sweep.trials();
    }

    private static int capped(long budget) {
        return (int) Math.min(budget, Integer.MAX_VALUE);
    }

    /** An upper bound, since conditions remove points. */
    private static long gridSize(Space space, int points) {
        return (long) space.parameters().stream()
                .mapToDouble(parameter -> parameter.size() == Parameter.CONTINUOUS ? points : (double) parameter.size())
                .reduce(1, (a, b) -> a * b);
    }

    /** {@code given} is the number of points in {@code first}, which come before the scouts. */
    static @Nullable Supplier<Pruner> pruning(Section root, Goal goal, int given, int trials) {
        if (root.find("pruning").isEmpty()) {
            return null;
        }
        Section section = Section.typed(root.at("pruning"), "{type: asha, min_step: 1, factor: 3}")
                .allow(List.of("type", "min_step", "factor", "scouts", "min_trials"));
        String type = section.required("type", field -> field.keyword("asha", "median", "none"), "asha");
        if (type.equals("none")) {
            return null;
        }
        root.keep("pruning", section.canonical());
        only(section, type, "asha", "factor", "scouts");
        only(section, type, "median", "min_trials");
        double minStep = section.withDefault("min_step", KeyedNode::real, 1.0);
        if (type.equals("asha")) {
            double factor = section.withDefault("factor", KeyedNode::real, 3.0);
            section.at("min_step").check(() -> Pruners.asha(goal, minStep, 3));
            section.at("factor").check(() -> Pruners.asha(goal, minStep, factor));
            int scouts = section.unlessDefault("scouts", field -> field.atLeast(0), 0);
            if (scouts > 0 && scouts >= trials - given) {
                throw section.at("scouts")
                        .problem("the budget of " + trials + " trials leaves none to run to its end after " + scouts
                                + " scouts. Give fewer scouts, or more trials.");
            }
            return () -> Pruners.asha(goal, minStep, factor, trial -> trial >= given && trial < given + scouts);
        }
        int minTrials = section.withDefault("min_trials", field -> field.atLeast(1), Pruners.DEFAULT_MIN_TRIALS);
        section.at("min_step").check(() -> Pruners.median(goal, minStep, minTrials));
        return () -> Pruners.median(goal, minStep, minTrials);
    }

    private static void only(Section section, String type, String owner, String... keys) {
        for (String key : keys) {
            if (!type.equals(owner) && section.find(key).isPresent()) {
                throw section.at(key)
                        .problem("it is for " + owner + ", not " + type + ". Remove it, or change the type.");
            }
        }
    }
}
