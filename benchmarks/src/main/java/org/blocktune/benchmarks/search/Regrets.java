package org.blocktune.benchmarks.search;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** Runs' regrets, by optimizer, problem and seed. */
public final class Regrets {
    /** A line is: problem, blocks, trials, optimizer, seed, and the regret at each milestone, or only at the last. */
    static final Path RECORDED = Peer.FOLDER.resolve("regrets.tsv");

    private final Map<String, Map<String, Map<Integer, double[]>>> runs = new LinkedHashMap<>();

    /** The peers' recorded runs. */
    static Regrets recorded() throws IOException {
        Regrets regrets = new Regrets();
        for (String line : Files.readAllLines(RECORDED)) {
            List<String> cells = List.of(line.split("\t"));
            double[] curve =
                    cells.stream().skip(5).mapToDouble(Double::parseDouble).toArray();
            regrets.seeds(cells.get(3), String.join("\t", cells.subList(0, 3)))
                    .put(Integer.parseInt(cells.get(4)), curve);
        }
        return regrets;
    }

    static String line(String optimizer, Problem problem, int seed, double[] curve) {
        String figures =
                Arrays.stream(curve).mapToObj(milestone -> figure(milestone, 5)).collect(Collectors.joining("\t"));
        return problem.key() + "\t" + optimizer + "\t" + seed + "\t" + figures + "\n";
    }

    /** A number to so many significant digits. */
    public static String figure(double value, int digits) {
        return Double.isFinite(value)
                ? new BigDecimal(value)
                        .round(new MathContext(digits))
                        .stripTrailingZeros()
                        .toPlainString()
                : Double.toString(value);
    }

    public static double geometricMean(DoubleStream values) {
        return Math.exp(values.map(Math::log).average().orElse(Double.NaN));
    }

    private Map<Integer, double[]> seeds(String optimizer, String problem) {
        return runs.computeIfAbsent(optimizer, key -> new LinkedHashMap<>())
                .computeIfAbsent(problem, key -> new TreeMap<>());
    }

    /** The runs of an optimizer on a problem, by seed. Changes write through. */
    Map<Integer, double[]> of(String optimizer, Problem problem) {
        return seeds(optimizer, problem.key());
    }

    /** Runs one of our optimizers on each problem, with each seed. */
    void measure(String optimizer, List<Problem> problems, int firstSeed, int seeds) {
        for (Problem problem : problems) {
            for (int seed = firstSeed; seed < firstSeed + seeds; seed++) {
                of(optimizer, problem)
                        .put(
                                seed,
                                SimulatedSearch.regrets(
                                        problem, Searcher.ours(optimizer, problem.space(), seed), seed));
            }
        }
    }

    /** The optimizers that have run on all these problems. */
    List<String> optimizers(List<Problem> problems) {
        return List.copyOf(runs.keySet()).stream()
                .filter(optimizer -> problems.stream()
                        .noneMatch(problem -> of(optimizer, problem).isEmpty()))
                .toList();
    }

    /** The geometric mean over seeds of the regret, this many milestones before the end. */
    double meanRegret(String optimizer, Problem problem, int milestonesBeforeEnd) {
        return geometricMean(of(optimizer, problem).values().stream()
                .mapToDouble(curve -> curve[curve.length - 1 - milestonesBeforeEnd]));
    }

    /** The final regret as a multiple of the lowest among some peers. */
    double ratio(String optimizer, Problem problem, List<String> peers) {
        return meanRegret(optimizer, problem, 0)
                / peers.stream()
                        .mapToDouble(peer -> meanRegret(peer, problem, 0))
                        .min()
                        .orElse(Double.NaN);
    }
}
