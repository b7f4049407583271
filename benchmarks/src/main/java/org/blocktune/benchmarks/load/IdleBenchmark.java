package org.blocktune.benchmarks.load;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What a waiting rank costs. After 1,000 empty trials, one trial sleeps, and the other block has nothing to do. */
public final class IdleBenchmark {
    private static final int SECONDS = 15;

    private IdleBenchmark() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Bench bench = Bench.of(
                8, "from_trial: 1000, least: 30, most: 31", "trials: 1001", "block_size: 2", "optimizer: random");
        Process launcher = bench.start("--ranks 5");
        bench.await(launcher, "1000/1001");
        Thread.sleep(10_000); // Until the compiler has gone quiet.
        Map<Integer, ProcessHandle> ranks = new TreeMap<>();
        for (ProcessHandle process : launcher.descendants()
                .filter(process -> process.info().command().orElse("").endsWith("/java"))
                .toList()) {
            ranks.put(Integer.valueOf(field(process, "environ", "(?:OMPI_COMM_WORLD|PMI)_RANK=(\\d+)")), process);
        }
        Map<Integer, Double> cost = new TreeMap<>();
        ranks.forEach((rank, process) -> cost.put(rank, cpuSeconds(process)));
        Thread.sleep(SECONDS * 1000L);
        Map<Integer, String> cells = new TreeMap<>();
        for (Map.Entry<Integer, ProcessHandle> rank : ranks.entrySet()) {
            double share = (cpuSeconds(rank.getValue()) - cost.getOrDefault(rank.getKey(), 0.0)) / SECONDS;
            cells.put(
                    rank.getKey(),
                    String.format(
                            Locale.ROOT,
                            "%.1f%% | %.0f MB",
                            100 * share,
                            Long.parseLong(field(rank.getValue(), "status", "VmHWM:\\s*(\\d+)")) * 1024 / 1e6));
        }
        List<Integer> busy = bench.finish(launcher).trials().get(1000).ranks();
        System.out.println("| rank | waits for | of a core | peak resident |\n|---|---|---|---|");
        cells.forEach((rank, row) -> {
            String wait = rank == 0
                    ? "results"
                    : List.of("a trial", "its own trial, asleep", "its leader, in a barrier")
                            .get(busy.indexOf(rank) + 1);
            System.out.printf("| %d | %s | %s |%n", rank, wait, row);
        });
    }

    private static double cpuSeconds(ProcessHandle process) {
        return process.info().totalCpuDuration().orElseThrow().toNanos() / 1e9;
    }

    private static String field(ProcessHandle process, String file, String pattern) throws IOException {
        String text = Files.readString(Path.of("/proc/" + process.pid(), file), StandardCharsets.ISO_8859_1);
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
