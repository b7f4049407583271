package org.blocktune.optimizer;

import java.math.BigInteger;
import java.util.Optional;
import java.util.function.Predicate;
import org.blocktune.optimizer.bayesian.BayesianSearch;
import org.blocktune.optimizer.genetic.GeneticSearch;
import org.blocktune.optimizer.search.AllowedPointFinder;
import org.blocktune.optimizer.search.Grid;
import org.blocktune.optimizer.search.GridSearch;
import org.blocktune.optimizer.search.Observations;
import org.blocktune.optimizer.search.RandomSearch;
import org.blocktune.optimizer.search.SobolSearch;
import org.blocktune.optimizer.search.UnitCube;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.blocktune.optimizer.space.SpaceException;

/** Builds optimizers. The same arguments and the same calls give the same points. */
public final class Optimizers {
    /** A population that suits budgets from dozens of trials to thousands. */
    public static final int DEFAULT_POPULATION = 20;

    /** The default number of values that a grid takes of a real with no step. */
    public static final int DEFAULT_GRID_POINTS = 5;

    /** The most values that a grid takes of a real with no step. */
    public static final int MAX_GRID_POINTS = Grid.MAX_POINTS;

    /** The most combinations of a grid over a space with constraints, since each has to be tested. */
    public static final int MAX_CONSTRAINED_GRID = Grid.MAX_CONSTRAINED;

    private Optimizers() {}

    /** A Gaussian process with expected improvement: the best results for a number of trials. */
    public static Optimizer bayesian(Space space, Goal goal, long seed) {
        return bayesian(space, Objectives.of(goal), seed);
    }

    /**
     * The same, for several objectives or constraints on results: a Gaussian process for each, with the expected hypervolume
     * improvement times the chance of being feasible.
     */
    public static Optimizer bayesian(Space space, Objectives objectives, long seed) {
        return new StrategyOptimizer(
                "bayesian",
                space,
                objectives,
                seed,
                observations -> ResultReader.isScalar(objectives)
                        ? BayesianSearch.ofLoss(observations)
                        : BayesianSearch.ofFront(
                                observations, objectives.goals().size(), objectives.constraints()));
    }

    /** A steady-state genetic search, for large budgets of cheap trials. {@code population} is at least 2. */
    public static Optimizer genetic(Space space, Goal goal, long seed, int population) {
        return genetic(space, Objectives.of(goal), seed, population);
    }

    /** The same, for several objectives or constraints on results. Feasible results rank first, front by front. */
    public static Optimizer genetic(Space space, Objectives objectives, long seed, int population) {
        if (population < 2) {
            throw new IllegalArgumentException("population is " + population + ". Give 2 or more.");
        }
        return new StrategyOptimizer(
                "genetic",
                space,
                objectives,
                seed,
                observations -> ResultReader.isScalar(objectives)
                        ? GeneticSearch.ofLoss(observations, population)
                        : GeneticSearch.ofFront(
                                observations, population, objectives.goals().size()));
    }

    /** Independent draws, uniform on each parameter's scale. */
    public static Optimizer random(Space space, long seed) {
        return new StrategyOptimizer("random", space, null, seed, RandomSearch::of);
    }

    /** A scrambled Sobol sequence, which covers the space more evenly than random draws. */
    public static Optimizer sobol(Space space, long seed) {
        return new StrategyOptimizer("sobol", space, null, seed, SobolSearch::new);
    }

    /**
     * Every allowed combination, in order, the last parameter changing fastest. A real with no step takes {@code points}
     * values (at least 2), evenly spread on its scale from low to high.
     *
     * @throws SpaceException with constraints, and more than {@link #MAX_CONSTRAINED_GRID} combinations
     */
    public static Optimizer grid(Space space, int points) {
        Grid grid = new Grid(space, points).checkSize();
        return new StrategyOptimizer("grid", space, null, 0, observations -> new GridSearch(observations, grid));
    }

    /** Tells whether a result from another search lies near enough to this space for {@link Optimizer#observe} to use it. */
    public static Predicate<Point> canLearnFrom(Space space) {
        return new Observations(new UnitCube(space), 0)::canUse;
    }

    /**
     * A point that the space's constraints allow, and the same one each time. If there is one, every optimizer but the
     * grid has a point to suggest.
     *
     * @return empty if the defaults, a few corners and up to 100,000 random points are all refused. A finite space of up
     *     to {@link #MAX_CONSTRAINED_GRID} points is tested whole, so there it means that no point is allowed.
     */
    public static Optional<Point> findAllowed(Space space) {
        return AllowedPointFinder.find(new UnitCube(space));
    }

    /**
     * The exact number of points that {@link #grid} suggests. Without constraints they are counted without being listed;
     * with them, each call tests every combination.
     *
     * @throws SpaceException with constraints, and more than {@link #MAX_CONSTRAINED_GRID} combinations
     */
    public static BigInteger gridSize(Space space, int points) {
        return new Grid(space, points).size();
    }

    /** Whether {@link #grid} suggests this point. Its values must be in the form that {@link Space#normalize} gives. */
    public static boolean isOnGrid(Space space, int points, Point point) {
        return new Grid(space, points).contains(point);
    }
}
