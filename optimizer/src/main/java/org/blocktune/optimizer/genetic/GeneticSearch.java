package org.blocktune.optimizer.genetic;

import io.jenetics.DoubleChromosome;
import io.jenetics.DoubleGene;
import io.jenetics.Genotype;
import io.jenetics.IntermediateCrossover;
import io.jenetics.Optimize;
import io.jenetics.Phenotype;
import io.jenetics.TournamentSelector;
import io.jenetics.util.ISeq;
import io.jenetics.util.RandomRegistry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.blocktune.optimizer.gp.Inputs;
import org.blocktune.optimizer.search.Observation;
import org.blocktune.optimizer.search.Observations;
import org.blocktune.optimizer.search.SobolSearch;
import org.blocktune.optimizer.search.Strategy;
import org.blocktune.optimizer.search.UnitCube;
import org.blocktune.optimizer.space.Point;

/**
 * A steady-state genetic search. The population is the best results so far, and each child is bred when it is asked
 * for, so nothing waits for a generation to end.
 */
public final class GeneticSearch implements Strategy {
    private static final int TOURNAMENT = 4;

    /** The share of suggestions that are fresh Sobol points. */
    private static final double SOBOL_SHARE = 0.05;

    /** How far past its parents a blend may lie, in gaps between them. */
    private static final double BLEND_EXTENSION = 0.25;

    /** Suggestions are Sobol points until this share of the population has results. */
    private static final double INITIAL_SHARE = 0.5;

    /** A child is dropped if its squared distance to a failure is under this many times that to the population. */
    private static final double FAILURE_DISTANCE_RATIO = 1.5;

    private static final int REMEMBERED_FAILURES = 32;
    private static final int ATTEMPTS = 16;

    private final Observations observations;
    private final UnitCube cube;
    private final int size;
    private final SobolSearch sobol;
    private final TournamentSelector<DoubleGene, Integer> selector = new TournamentSelector<>(TOURNAMENT);
    private final IntermediateCrossover<DoubleGene, Integer> crossover =
            new IntermediateCrossover<>(1, BLEND_EXTENSION);

    /** Best first. */
    private final List<Observation> population = new ArrayList<>();

    /** The population for Jenetics, with each member's rank as its fitness. */
    private ISeq<Phenotype<DoubleGene, Integer>> ranked = ISeq.empty();

    private final Deque<double[]> failures = new ArrayDeque<>();
    private int resultsSeen;

    public GeneticSearch(Observations observations, int size) {
        this.observations = observations;
        this.size = size;
        cube = observations.cube();
        sobol = new SobolSearch(observations);
    }

    @Override
    public Optional<Point> next(SplittableRandom random) {
        updatePopulation();
        if (population.size() < Math.max(2, size * INITIAL_SHARE) || random.nextDouble() < SOBOL_SHARE) {
            return sobol.next(random);
        }
        Mutation mutation = new Mutation(cube, population, random);
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            double[] child = RandomRegistry.with(random, same -> cross(random));
            child = cube.snap(mutation.apply(child, attempt > 0), random);
            if (isLikelyToFail(child)) {
                continue;
            }
            Point point = cube.decode(child);
            if (!observations.isTaken(point)) {
                return Optional.of(point);
            }
        }
        return sobol.next(random);
    }

    private boolean isLikelyToFail(double[] child) {
        if (failures.isEmpty()) {
            return false;
        }
        Inputs failed = new Inputs(cube.choices(), List.copyOf(failures));
        Inputs members = new Inputs(
                cube.choices(), population.stream().map(Observation::x).toList());
        return failed.nearest(child, failed.size()) < FAILURE_DISTANCE_RATIO * members.nearest(child, members.size());
    }

    /** Adds the new results. Each ranks ahead of its equals, so that the population can drift across a plateau. */
    private void updatePopulation() {
        List<Observation> results = observations.results();
        boolean changed = false;
        for (; resultsSeen < results.size(); resultsSeen++) {
            Observation result = results.get(resultsSeen);
            if (result.failed()) {
                failures.add(result.x());
                if (failures.size() > REMEMBERED_FAILURES) {
                    failures.remove();
                }
                continue;
            }
            int position = population.size();
            while (position > 0 && Observation.BEST_FIRST.compare(result, population.get(position - 1)) <= 0) {
                position--;
            }
            if (position < size) {
                population.add(position, result);
                population
                        .subList(Math.min(size, population.size()), population.size())
                        .clear();
                changed = true;
            }
        }
        if (changed) {
            ranked = IntStream.range(0, population.size())
                    .mapToObj(rank -> Phenotype.of(genotype(population.get(rank).x()), 0, rank))
                    .collect(ISeq.toISeq());
        }
    }

    /** Genes get wide bounds, as Jenetics excludes the upper one and redraws a blend until it is inside. */
    private static Genotype<DoubleGene> genotype(double[] x) {
        return Genotype.of(DoubleChromosome.of(Arrays.stream(x)
                .mapToObj(unit -> DoubleGene.of(Double.isNaN(unit) ? 0.5 : unit, -10, 10))
                .toList()));
    }

    /** Blends two parents' numbers. A choice, or a number that one parent lacks, comes whole from one of them. */
    private double[] cross(SplittableRandom random) {
        ISeq<Phenotype<DoubleGene, Integer>> parents = selector.select(ranked, 2, Optimize.MINIMUM);
        double[] first = population.get(parents.get(0).fitness()).x();
        double[] second = population.get(parents.get(1).fitness()).x();
        double[] child = crossover
                .alter(parents, 0)
                .population()
                .get(0)
                .genotype()
                .chromosome()
                .as(DoubleChromosome.class)
                .toArray();
        for (int j = 0; j < child.length; j++) {
            if (cube.isChoice(j) || Double.isNaN(first[j]) || Double.isNaN(second[j])) {
                child[j] = Double.isNaN(second[j]) || (!Double.isNaN(first[j]) && random.nextBoolean())
                        ? first[j]
                        : second[j];
            }
        }
        return child;
    }
}
