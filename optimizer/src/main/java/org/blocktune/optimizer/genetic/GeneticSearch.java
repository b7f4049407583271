package org.blocktune.optimizer.genetic;

import io.jenetics.Alterer;
import io.jenetics.DoubleChromosome;
import io.jenetics.DoubleGene;
import io.jenetics.Genotype;
import io.jenetics.IntermediateCrossover;
import io.jenetics.Optimize;
import io.jenetics.Phenotype;
import io.jenetics.Selector;
import io.jenetics.TournamentSelector;
import io.jenetics.UniformCrossover;
import io.jenetics.util.ISeq;
import io.jenetics.util.RandomRegistry;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.blocktune.optimizer.gp.Inputs;
import org.blocktune.optimizer.search.InitialDesign;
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

    /** With several objectives, the share of children that are blends. More would draw a front in towards its middle. */
    private static final double FRONT_BLEND_SHARE = 0.15;

    /** Suggestions come from the {@link InitialDesign} until this share of the population has results. */
    private static final double INITIAL_SHARE = 0.5;

    /** A child is dropped if its squared distance to a failure is under this many times that to the population. */
    private static final double FAILURE_DISTANCE_RATIO = 1.5;

    private static final int REMEMBERED_FAILURES = 32;
    private static final int ATTEMPTS = 16;

    /** A result as Jenetics' fitness, with its place in the population. */
    private record Fitness(Observation result, int place) implements Comparable<Fitness> {
        @Override
        public int compareTo(Fitness other) {
            return Integer.compare(place, other.place);
        }
    }

    private final Observations observations;
    private final UnitCube cube;
    private final int size;
    private final int objectives;
    private final SobolSearch sobol;
    private final InitialDesign design;
    private final Population survivors;
    private final Selector<DoubleGene, Fitness> parentSelector = new TournamentSelector<>(TOURNAMENT);
    private final Alterer<DoubleGene, Fitness> numberCrossover = new IntermediateCrossover<>(1, BLEND_EXTENSION);
    private final Alterer<DoubleGene, Fitness> choiceCrossover = new UniformCrossover<>(1, 0.5);

    /** Best first. */
    private ISeq<Phenotype<DoubleGene, Fitness>> population = ISeq.empty();

    /** The coordinates of the {@link #population}, in its order. */
    private List<double[]> members = List.of();

    private final Deque<double[]> failures = new ArrayDeque<>();
    private int resultsSeen;

    /** For one objective, and no constraints on results. */
    public static GeneticSearch ofLoss(Observations observations, int size) {
        return new GeneticSearch(observations, size, 1, new LossPopulation(size));
    }

    /** For results that each have an outcome of so many objectives. */
    public static GeneticSearch ofFront(Observations observations, int size, int objectives) {
        return new GeneticSearch(observations, size, objectives, new FrontPopulation(size));
    }

    private GeneticSearch(Observations observations, int size, int objectives, Population survivors) {
        this.objectives = objectives;
        this.survivors = survivors;
        this.observations = observations;
        this.size = size;
        cube = observations.cube();
        sobol = new SobolSearch(observations);
        design = new InitialDesign(observations, sobol, false);
    }

    @Override
    public Optional<Point> next(SplittableRandom random) {
        updatePopulation();
        if (population.size() < Math.max(2, size * INITIAL_SHARE)) {
            return design.next(random);
        }
        if (random.nextDouble() < SOBOL_SHARE) {
            return sobol.next(random);
        }
        Mutation mutation = new Mutation(cube, members, random);
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            double[] child =
                    observations.region().repair(cube.snap(breed(mutation, attempt > 0, random), random), random);
            if (isLikelyToFail(child)) {
                continue;
            }
            Point point = cube.decode(child);
            if (observations.canSuggest(point)) {
                return Optional.of(point);
            }
        }
        return sobol.next(random);
    }

    private double[] breed(Mutation mutation, boolean jump, SplittableRandom random) {
        boolean blend = objectives == 1 || random.nextDouble() < FRONT_BLEND_SHARE;
        double[] child = RandomRegistry.with(random, same -> cross(blend));
        return objectives == 1 ? mutation.apply(child, jump) : mutation.applyOnFront(child, blend, jump);
    }

    private boolean isLikelyToFail(double[] child) {
        if (failures.isEmpty()) {
            return false;
        }
        Inputs failed = new Inputs(cube.unordered(), List.copyOf(failures));
        Inputs succeeded = new Inputs(cube.unordered(), members);
        return failed.nearest(child, failed.size())
                < FAILURE_DISTANCE_RATIO * succeeded.nearest(child, succeeded.size());
    }

    private void updatePopulation() {
        List<Observation> results = observations.results();
        boolean anyNew = false;
        for (; resultsSeen < results.size(); resultsSeen++) {
            Observation result = results.get(resultsSeen);
            if (result.failed()) {
                failures.add(result.x());
                if (failures.size() > REMEMBERED_FAILURES) {
                    failures.remove();
                }
            } else {
                survivors.add(result);
                anyNew = true;
            }
        }
        if (anyNew) {
            List<Observation> ranked = survivors.members();
            // A member's genotype is kept, as a large population would be slow to build for each result.
            IdentityHashMap<Observation, Genotype<DoubleGene>> genotypes = new IdentityHashMap<>();
            population.forEach(member -> genotypes.put(member.fitness().result(), member.genotype()));
            population = IntStream.range(0, ranked.size())
                    .mapToObj(place -> Phenotype.of(
                            genotypes.computeIfAbsent(ranked.get(place), result -> genotype(result.x())),
                            0,
                            new Fitness(ranked.get(place), place)))
                    .collect(ISeq.toISeq());
            members = population.map(GeneticSearch::coordinates).asList();
        }
    }

    private static double[] coordinates(Phenotype<DoubleGene, Fitness> member) {
        return member.fitness().result().x();
    }

    /** Genes get wide bounds, as Jenetics excludes the upper one and redraws a blend until it is inside. */
    private static Genotype<DoubleGene> genotype(double[] x) {
        return Genotype.of(DoubleChromosome.of(Arrays.stream(x)
                .mapToObj(unit -> DoubleGene.of(Double.isNaN(unit) ? 0.5 : unit, -10, 10))
                .toList()));
    }

    /** Each gene comes whole from one of two parents. With {@code blend}, the numbers that both have are blended. */
    private double[] cross(boolean blend) {
        ISeq<Phenotype<DoubleGene, Fitness>> parents = parentSelector.select(population, 2, Optimize.MINIMUM);
        double[] first = coordinates(parents.get(0));
        double[] second = coordinates(parents.get(1));
        double[] child = firstChild(numberCrossover, parents);
        double[] swapped = firstChild(choiceCrossover, parents);
        for (int j = 0; j < child.length; j++) {
            if (Double.isNaN(first[j]) || Double.isNaN(second[j])) {
                child[j] = Double.isNaN(first[j]) ? second[j] : first[j];
            } else if (!blend || cube.isUnordered(j)) {
                child[j] = swapped[j];
            }
        }
        return child;
    }

    private static double[] firstChild(
            Alterer<DoubleGene, Fitness> crossover, ISeq<Phenotype<DoubleGene, Fitness>> parents) {
        Genotype<DoubleGene> child =
                crossover.alter(parents, 0).population().get(0).genotype();
        return child.chromosome().as(DoubleChromosome.class).toArray();
    }
}
