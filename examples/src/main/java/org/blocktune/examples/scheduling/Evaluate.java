package org.blocktune.examples.scheduling;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Runs finished trials' policies on instances that no sweep uses, and prints their gains. An argument that ends in
 * {@code .json} gives the instances instead.
 */
public final class Evaluate {
    private static final long SEED = 1L << 50;

    private Evaluate() {}

    public static void main(String[] args) {
        try {
            List<Instance> instances = new ArrayList<>();
            List<Path> directories = new ArrayList<>();
            for (String arg : args) {
                if (arg.endsWith(".json")) {
                    instances.addAll(Instances.read(Path.of(arg)));
                } else {
                    directories.add(Path.of(arg));
                }
            }
            if (directories.isEmpty()) {
                throw new IOException("name one or more trials' directories, such as runs/scheduling/trials/0");
            }
            for (Path directory : directories) {
                System.out.print(
                        evaluate(directory, instances.isEmpty() ? Instances.generate(50, 60, SEED) : instances));
            }
        } catch (IOException e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
    }

    private static String evaluate(Path directory, List<Instance> instances) throws IOException {
        Path file = directory.resolve(Planner.FILE);
        if (!Files.exists(file)) {
            throw new IOException(directory + " has no " + Planner.FILE + "; name the directory of a scheduling trial");
        }
        Planner planner = Planner.read(file);
        double[] trained = gains(planner, instances);
        double[] untrained = gains(planner.untrained(SEED), instances);
        double[] differences = new double[trained.length];
        Arrays.setAll(differences, i -> trained[i] - untrained[i]);
        return String.format(
                Locale.ROOT,
                """
                %s: percent shorter than the better heuristic, on %d instances, with the standard error
                  trained     %s
                  untrained   %s
                  difference  %s; trained is shorter on %d, and longer on %d
                """,
                directory,
                instances.size(),
                summary(trained),
                summary(untrained),
                summary(differences),
                Arrays.stream(differences).filter(lead -> lead > 0).count(),
                Arrays.stream(differences).filter(lead -> lead < 0).count());
    }

    private static double[] gains(Planner planner, List<Instance> instances) {
        return IntStream.range(0, instances.size())
                .mapToDouble(i -> planner.gain(instances.get(i), SEED + i))
                .toArray();
    }

    private static String summary(double[] values) {
        int count = values.length;
        double mean = Arrays.stream(values).sum() / count;
        double squares = Arrays.stream(values).map(v -> (v - mean) * (v - mean)).sum();
        double error = Math.sqrt(squares / count / (count - 1));
        return String.format(Locale.ROOT, "%5.2f", mean)
                + (count > 1 ? String.format(Locale.ROOT, " +- %.2f", error) : "");
    }
}
