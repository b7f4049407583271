package org.blocktune.cli.sweepfile;

import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.blocktune.coordinator.Sweep;
import org.blocktune.model.sweep.SearchPlan;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Objectives;
import org.blocktune.optimizer.Optimizer;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.Pruner;
import org.blocktune.optimizer.Pruners;
import org.blocktune.optimizer.space.Space;
import org.jspecify.annotations.Nullable;

/** Reads {@code optimizer}, the budget and {@code pruning}. */
final class SearchSections {
    private static final int DEFAULT_TRIALS = 100;
    /** A larger grid needs a budget: the coordinator keeps every trial in memory, and such a size is seldom meant. */
    private static final BigInteger MAX_WHOLE_GRID = BigInteger.valueOf(1_000_000);

    private SearchSections() {}

    static Sweep.Search search(
            Section root, List<Setting> settings, Space space, Objectives objectives, long seed, SearchPlan plan) {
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
                optimizer = () -> Optimizers.genetic(space, objectives, seed, population);
                if (section.find("generations").isPresent()) {
                    KeyedNode generations = section.at("generations");
                    budget = (long) capped((long) population * generations.atLeast(1)) * plan.repeats();
                    if (generationsRule(root, generations, settings)) {
                        return new Sweep.Search(type, optimizer, root.keep("trials", capped(budget)), null, plan);
                    }
                }
            }
            case "grid" -> {
                int points = section.withDefault("points", field -> field.atLeast(2), Optimizers.DEFAULT_GRID_POINTS);
                BigInteger size = section.at("points").locateErrors(() -> Optimizers.gridSize(space, points));
                if (size.signum() == 0) {
                    throw section.at("points")
                            .problem(
                                    "no point of the grid meets the constraints. Give more `points`, or use sobol or bayesian.");
                }
                return new Sweep.Search(
                        type,
                        () -> Optimizers.grid(space, points),
                        root.optional("trials", field -> field.atLeast(1)),
                        new Sweep.Grid(points, size),
                        plan);
            }
            case "random" -> optimizer = () -> Optimizers.random(space, seed);
            case "sobol" -> optimizer = () -> Optimizers.sobol(space, seed);
            default -> optimizer = () -> Optimizers.bayesian(space, objectives, seed);
        }
        Integer trials = plan.gpuHours() == null
                ? root.<Integer>withDefault("trials", field -> field.atLeast(1), capped(budget))
                : root.<Integer>optional("trials", field -> field.atLeast(1));
        return new Sweep.Search(type, optimizer, trials, null, plan);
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

    /** Refuses a huge grid that has no budget. */
    static void checkGridSize(Section root, Sweep sweep) {
        BigInteger size = sweep.gridSize().orElse(BigInteger.ZERO);
        if (sweep.search().budget() == null
                && sweep.search().plan().gpuHours() == null
                && size.compareTo(MAX_WHOLE_GRID) > 0) {
            throw root.at("optimizer")
                    .problem(String.format(
                            Locale.ROOT,
                            "the grid has %,d points, and one of over %,d needs `trials`. Give fewer values, or use sobol or bayesian, which cover a large space with few trials.",
                            size,
                            MAX_WHOLE_GRID));
        }
    }

    /** A warning where the budget ends a grid early. */
    static Optional<String> partOfGrid(Sweep sweep) {
        Integer budget = sweep.search().budget();
        return sweep.gridSize()
                .filter(size -> budget != null
                        && size.compareTo(BigInteger.valueOf(
                                        budget / sweep.search().plan().repeats()))
                                > 0)
                .map(size -> String.format(
                        Locale.ROOT,
                        "the grid has %,d points, and `trials` ends it after %,d. They run in order, so the later values of the first parameter are not tried. Remove `trials` to run them all.",
                        size,
                        Objects.requireNonNull(budget) / sweep.search().plan().repeats()));
    }

    private static int capped(long budget) {
        return (int) Math.min(budget, Integer.MAX_VALUE);
    }

    /** {@code given} is the number of points that the user chose: the defaults, and those in {@code first}. */
    static @Nullable Supplier<Pruner> pruning(Section root, Space space, Goal goal, Sweep.Search search, int given) {
        int trials = Objects.requireNonNullElse(search.budget(), Integer.MAX_VALUE);
        if (root.find("pruning").isEmpty()) {
            return null;
        }
        Section section = Section.typed(root.at("pruning"), "{type: asha, min_step: 1, factor: 3}")
                .allow(List.of("type", "min_step", "factor", "scouts", "min_trials"));
        String type = section.required("type", field -> field.keyword("auto", "asha", "median", "none"), "auto");
        if (type.equals("none")) {
            return null;
        }
        root.keep("pruning", section.canonical());
        if (type.equals("auto")) {
            // A grid promises every point a fair run, so it has no scouts.
            return auto(section, space, goal, trials, search.grid() == null ? given : Integer.MAX_VALUE);
        }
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

    private static Supplier<Pruner> auto(Section section, Space space, Goal goal, int trials, int given) {
        for (String key : List.of("min_step", "factor", "min_trials", "scouts")) {
            if (section.find(key).isPresent()) {
                throw section.at(key).problem("auto has no settings. Remove it, or change the type to asha or median.");
            }
        }
        return () -> Pruners.auto(goal, space, trials, given);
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
