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
import org.blocktune.optimizer.search.Cube;
import org.blocktune.optimizer.search.Observation;
import org.blocktune.optimizer.search.Observations;
import org.blocktune.optimizer.search.SobolSearch;
import org.blocktune.optimizer.search.Strategy;
import org.blocktune.optimizer.space.Point;

/**
 * A steady-state genetic search. The population is the best results so far, and each child is bred when it is asked
 * for, so nothing waits for a generation to end.
 */
public final class GeneticSearch implements Strategy {
    private static final int TOURNAMENT = 4;

    /** The share of suggestions that are fresh Sobol points. */
    private static final double IMMIGRANTS = 0.05;

    /** How far past its parents a blend may lie, in gaps between them. */
    private static final double OVERSHOOT = 0.25;

    /** The share of the population that must be there before breeding starts. */
    private static final double FOUNDERS = 0.5;

    /** A child is dropped if its squared distance to a failure is under this many times that to the population. */
    private static final double CAUTION = 1.5;

    private static final int REMEMBERED_FAILURES = 32;
    private static final int ATTEMPTS = 16;

    private final Observations ledger;
    private final Cube cube;
    private final int size;
    private final SobolSearch founders;
    private final TournamentSelector<DoubleGene, Integer> selector = new TournamentSelector<>(TOURNAMENT);
    private final IntermediateCrossover<DoubleGene, Integer> crossover = new IntermediateCrossover<>(1, OVERSHOOT);

    /** Best first. */
    private final List<Observation> population = new ArrayList<>();

    /** The population for Jenetics, with each member's rank as its fitness. */
    private ISeq<Phenotype<DoubleGene, Integer>> ranked = ISeq.empty();

    private final Deque<double[]> failures = new ArrayDeque<>();
    private int admitted;

    public GeneticSearch(Observations ledger, int size) {
        this.ledger = ledger;
        this.size = size;
        cube = ledger.cube();
        founders = new SobolSearch(ledger);
    }

    @Override
    public Optional<Point> next(SplittableRandom random) {
        admit();
        if (population.size() < Math.max(2, size * FOUNDERS) || random.nextDouble() < IMMIGRANTS) {
            return founders.next(random);
        }
        Mutation mutation = new Mutation(cube, population, random);
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            double[] child = RandomRegistry.with(random, same -> cross(random));
            child = cube.snap(mutation.apply(child, attempt > 0), random);
            if (isLikelyToFail(child)) {
                continue;
            }
            Point point = cube.decode(child);
            if (!ledger.isTaken(point)) {
                return Optional.of(point);
            }
        }
        return founders.next(random);
    }

    private boolean isLikelyToFail(double[] child) {
        if (failures.isEmpty()) {
            return false;
        }
        Inputs failed = new Inputs(cube.choices(), List.copyOf(failures));
        Inputs members = new Inputs(
                cube.choices(), population.stream().map(Observation::x).toList());
        return failed.nearest(child, failed.size()) < CAUTION * members.nearest(child, members.size());
    }

    /** A newcomer goes ahead of its equals, so that the population can drift across a plateau. */
    private void admit() {
        List<Observation> results = ledger.results();
        boolean changed = false;
        for (; admitted < results.size(); admitted++) {
            Observation result = results.get(admitted);
            if (result.failed()) {
                failures.add(result.x());
                if (failures.size() > REMEMBERED_FAILURES) {
                    failures.remove();
                }
                continue;
            }
            int place = population.size();
            while (place > 0 && Observation.BEST_FIRST.compare(result, population.get(place - 1)) <= 0) {
                place--;
            }
            if (place < size) {
                population.add(place, result);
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

    /** Jenetics' upper bounds are exclusive, and its crossover draws again until it is inside, so genes get room. */
    private static Genotype<DoubleGene> genotype(double[] x) {
        return Genotype.of(DoubleChromosome.of(Arrays.stream(x)
                .mapToObj(unit -> DoubleGene.of(Double.isNaN(unit) ? 0.5 : unit, -10, 10))
                .toList()));
    }

    /** Blends two parents' numbers. A choice, or a number that one parent lacks, comes whole from one of them. */
    private double[] cross(SplittableRandom random) {
        ISeq<Phenotype<DoubleGene, Integer>> parents = selector.select(ranked, 2, Optimize.MINIMUM);
        double[] mother = population.get(parents.get(0).fitness()).x();
        double[] father = population.get(parents.get(1).fitness()).x();
        double[] child = crossover
                .alter(parents, 0)
                .population()
                .get(0)
                .genotype()
                .chromosome()
                .as(DoubleChromosome.class)
                .toArray();
        for (int j = 0; j < child.length; j++) {
            if (cube.isChoice(j) || Double.isNaN(mother[j]) || Double.isNaN(father[j])) {
                child[j] = Double.isNaN(father[j]) || (!Double.isNaN(mother[j]) && random.nextBoolean())
                        ? mother[j]
                        : father[j];
            }
        }
        return child;
    }
}
