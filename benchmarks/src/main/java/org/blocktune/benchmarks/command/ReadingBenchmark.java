package org.blocktune.benchmarks.command;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Measures a sweep whose one trial prints 1 GB, for several kinds of output. {@code benchmarks/run reading [LAUNCHER]}
 * runs another build's {@code bin/blocktune} in turn with this one's.
 */
public final class ReadingBenchmark {
    private static final long BYTES = 1L << 30;
    private static final int ROUNDS = 3;
    private static final Pattern PEAK = Pattern.compile("VmHWM:\\s+(\\d+)");

    private record SampleOutput(String name, IntFunction<String> line) {}

    private record Cost(double seconds, double megabytes) {}

    private static final List<SampleOutput> OUTPUTS = List.of(
            new SampleOutput(
                    "lines without the metric",
                    n -> "2024-05-01 12:30:07 INFO loader: read shard " + n + " of the data in 0.013 s\n"),
            new SampleOutput(
                    "a step and the metric on each line",
                    n -> "step=" + n + " lr=0.0003 loss=0." + (1000 + n % 8999) + " grad_norm=1.52\n"),
            new SampleOutput(
                    "100 lines an epoch",
                    n -> "Train Epoch: " + n / 100 + " [" + n % 100 + "/100]\tloss: 0." + (1000 + n % 8999) + "\n"),
            new SampleOutput(
                    "JSON lines",
                    n -> "{\"step\": " + n + ", \"lr\": 0.0003, \"loss\": 0." + (1000 + n % 8999)
                            + ", \"grad_norm\": 1.52}\n"),
            new SampleOutput(
                    "a tqdm bar",
                    n -> "\rEpoch " + n / 100 + ":  45%|████▌     | " + n % 100
                            + "/100 [00:02<00:01, 42.10it/s, loss=0." + (100 + n % 899) + "]"));

    private ReadingBenchmark() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        List<String> launchers = new ArrayList<>(List.of(System.getProperty("blocktune.root") + "/bin/blocktune"));
        launchers.addAll(List.of(args));
        Path folder = Files.createTempDirectory("blocktune-reading");
        Files.writeString(
                folder.resolve("s.yaml"),
                "objective: {command: [cat, output]}\nspace: {x: [1]}\noptimizer: grid\ngpus_per_rank: 0\n");
        System.out.println(
                "| output | launcher | seconds | peak resident, MB | this build's time over its |\n|---|---|---|---|---|");
        try {
            for (SampleOutput output : OUTPUTS) {
                write(output, folder.resolve("output"));
                compare(output, launchers, folder);
            }
        } finally {
            remove(folder);
        }
    }

    private static void compare(SampleOutput output, List<String> launchers, Path folder)
            throws IOException, InterruptedException {
        Map<String, List<Cost>> costs = new LinkedHashMap<>();
        for (int round = 0; round < ROUNDS; round++) {
            for (String launcher : launchers) {
                Cost cost = run(launcher, folder);
                costs.computeIfAbsent(launcher, key -> new ArrayList<>()).add(cost);
            }
        }
        double own = median(costs.values().iterator().next(), Cost::seconds);
        costs.forEach((launcher, all) -> System.out.printf(
                Locale.ROOT,
                "| %s | %s | %.1f | %.0f | %.2f |%n",
                output.name(),
                launcher,
                median(all, Cost::seconds),
                median(all, Cost::megabytes),
                own / median(all, Cost::seconds)));
    }

    private static void write(SampleOutput output, Path file) throws IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
            long written = 0;
            for (int n = 0; written < BYTES; n++) {
                byte[] line = output.line().apply(n).getBytes(StandardCharsets.UTF_8);
                out.write(line);
                written += line.length;
            }
            out.write("\nloss=0.05\n".getBytes(StandardCharsets.UTF_8));
        }
    }

    private static Cost run(String launcher, Path folder) throws IOException, InterruptedException {
        Path log = folder.resolve("log");
        long began = System.nanoTime();
        Process sweep = new ProcessBuilder(launcher, "run", "s.yaml")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        double kilobytes = 0;
        while (!sweep.waitFor(20, TimeUnit.MILLISECONDS)) {
            kilobytes = Math.max(kilobytes, peakKilobytes(sweep));
        }
        Cost cost = new Cost((System.nanoTime() - began) / 1e9, kilobytes / 1024);
        if (!Files.readString(log).contains("Best: loss=0.05,")) {
            throw new IllegalStateException("the result was not read:\n" + Files.readString(log));
        }
        remove(folder.resolve("runs"));
        return cost;
    }

    private static double peakKilobytes(Process process) {
        try {
            Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
            return peak.find() ? Double.parseDouble(peak.group(1)) : 0;
        } catch (IOException ended) {
            return 0;
        }
    }

    private static double median(List<Cost> costs, ToDoubleFunction<Cost> figure) {
        return costs.stream().mapToDouble(figure).sorted().toArray()[costs.size() / 2];
    }

    private static void remove(Path folder) throws IOException, InterruptedException {
        new ProcessBuilder("rm", "-r", folder.toString()).inheritIO().start().waitFor();
    }
}
