package org.blocktune.cli.interruption;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.blocktune.cli.Cli;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Sweeps of real commands are stopped at seeded bytes of their output, by TERM or by KILL of every process, and end as
 * their undisturbed twins do. {@code -Dinterruption.seeds=20} runs more of them.
 */
@Tag("slow")
class RandomStopsIT {
    private static final int TRIALS = 6;
    private static final int STOPS = 3;

    /** Prints a planned output from its checkpoint on. At its planned byte it waits until that is logged, and then for good. */
    private static final String SCRIPT = """
            saved=$BLOCKTUNE_TRIAL_DIR/checkpoint log=$BLOCKTUNE_TRIAL_DIR/rank-0.log
            plan=plan-$BLOCKTUNE_TRIAL stop=stop-$BLOCKTUNE_TRIAL
            # The trial that waited may have been pruned just before the stop.
            [ ! -e one-block ] || ! ls waiting-* >/dev/null 2>&1 || exec sleep 600
            from=$(cat "$saved" 2>/dev/null || echo 0)
            read -r to checkpoint <"$stop"
            size=$(($(wc -c <"$log") + to - from))
            tail -c "+$((from + 1))" "$plan" | head -c "$((to - from))"
            [ -n "$checkpoint" ] || exit 0
            until [ "$(wc -c <"$log")" -ge "$size" ]; do sleep 0.02; done
            [ "$checkpoint" = 0 ] || echo "$checkpoint" >"$saved"
            touch "waiting-$BLOCKTUNE_TRIAL"
            exec sleep 600
            """;

    private enum OutputStyle {
        PLAIN,
        HEADINGS,
        SUMMARY,
        NAMED_FOLDS,
        PHASES,
        THINNED
    }

    /** A trial's whole output, and the places in it at which it may save a checkpoint. */
    private record PlannedOutput(String text, List<Integer> checkpoints) {}

    @TempDir
    Path folder;

    static Stream<Arguments> cases() {
        return LongStream.range(0, Long.getLong("interruption.seeds", 1))
                .boxed()
                .flatMap(seed -> Stream.of("last", "best")
                        .flatMap(reduce -> Stream.of(false, true).map(pruning -> Arguments.of(seed, reduce, pruning))));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aSweepEndsAsItsUndisturbedTwin(long seed, String reduce, boolean pruning) throws IOException {
        Random random = new Random(new Random(Objects.hash(seed, reduce, pruning)).nextLong());
        OutputStyle[] styles = OutputStyle.values();
        OutputStyle shared = styles[random.nextInt(styles.length)];
        List<PlannedOutput> plans = IntStream.range(0, TRIALS)
                .mapToObj(trial -> plan(pruning ? shared : styles[trial], trial, random))
                .toList();
        // Verdicts depend on the order of the reports, which only one block keeps.
        String blocks = pruning ? "1" : "" + TRIALS;
        TrialFolder calm = sweep("calm", plans, reduce, pruning);
        TrialFolder stopped = sweep("stopped", plans, reduce, pruning);
        finish(calm, plans, blocks);
        int[] saved = new int[TRIALS];
        for (int stop = 0; stop < STOPS; stop++) {
            int chosen = stop == 0 ? 0 : random.nextInt(2 * stop - 1, 2 * stop + 2);
            for (int trial = 0; trial < TRIALS; trial++) {
                PlannedOutput plan = plans.get(trial);
                stopped.with(
                        "stop-" + trial,
                        pruning && trial < chosen ? plan.text().length() + "\n" : stopIn(plan, saved[trial], random));
            }
            stopOnce(stopped, blocks, random.nextBoolean());
            for (int trial = 0; trial < TRIALS; trial++) {
                Files.deleteIfExists(stopped.path().resolve("waiting-" + trial));
                saved[trial] = Integer.parseInt("0"
                        + stopped.text("runs/s/trials/" + trial + "/checkpoint").strip());
            }
        }
        finish(stopped, plans, blocks);
        assertThat(stopped.results()).containsExactlyElementsOf(calm.results());
        assertThat(stopped.column("attempts")).anyMatch(attempts -> !attempts.equals("1"));
        assertThat(calm.column("state")).contains("complete").doesNotContain("failed");
        assertThat(calm.column("state").contains("pruned")).isEqualTo(pruning);
    }

    private TrialFolder sweep(String name, List<PlannedOutput> plans, String reduce, boolean pruning)
            throws IOException {
        TrialFolder sweep = TrialFolder.of(
                        folder.resolve(name),
                        "command: [sh, trial.sh, '{x}'], reduce: " + reduce,
                        "trials: " + TRIALS,
                        "seed: 1",
                        pruning ? "pruning: {type: asha, min_step: 2, factor: 2}" : "")
                .with("trial.sh", SCRIPT)
                .with(pruning ? "one-block" : "several-blocks", "");
        for (int trial = 0; trial < TRIALS; trial++) {
            sweep.with("plan-" + trial, plans.get(trial).text());
        }
        return sweep;
    }

    private static void finish(TrialFolder sweep, List<PlannedOutput> plans, String blocks) throws IOException {
        for (int trial = 0; trial < TRIALS; trial++) {
            sweep.with("stop-" + trial, plans.get(trial).text().length() + "\n");
        }
        try (Cli cli = sweep.run("--local", blocks)) {
            cli.exits(0);
        }
    }

    private static void stopOnce(TrialFolder sweep, String blocks, boolean kill) throws IOException {
        try (Cli cli = sweep.run("--local", blocks)) {
            Cli.waitUntil(() -> !cli.process().isAlive()
                    || IntStream.range(0, TRIALS)
                                    .filter(trial -> sweep.has("waiting-" + trial))
                                    .count()
                            >= Long.parseLong(blocks));
            if (kill) {
                cli.process().destroyForcibly(); // First, so that it does not see its trials die.
            } else {
                cli.process().destroy();
            }
            assertThat(cli.exit()).as(cli.output()).isIn(0, 75, 137);
        }
    }

    /** The byte at which to wait, which may be the last or within a line, and the checkpoint that is saved by then. */
    private static String stopIn(PlannedOutput plan, int saved, Random random) {
        int length = plan.text().length();
        List<Integer> ahead =
                plan.checkpoints().stream().filter(at -> at >= saved).toList();
        int to = switch (random.nextInt(5)) {
            case 0 -> length;
            case 1, 2 -> ahead.get(random.nextInt(ahead.size()));
            default -> random.nextInt(saved, length + 1);
        };
        List<Integer> passed = ahead.stream().filter(at -> at <= to).toList();
        return to + " " + passed.get(Math.max(0, passed.size() - 1 - random.nextInt(2) * random.nextInt(4))) + "\n";
    }

    /** Trial 2 is the worst by far, so that it is pruned. */
    private static PlannedOutput plan(OutputStyle style, int trial, Random random) {
        StringBuilder text = new StringBuilder();
        List<Integer> checkpoints = new ArrayList<>(List.of(0));
        int passes = switch (style) {
            case NAMED_FOLDS -> 3;
            case PHASES -> 2;
            default -> 1;
        };
        for (int pass = 1; pass <= passes; pass++) {
            for (int epoch = 1; epoch <= (style == OutputStyle.THINNED ? 500 : 9); epoch++) {
                String values = "loss=%d.%05d acc=%d\n"
                        .formatted(trial == 2 ? 9 : 1, random.nextInt(100_000), random.nextInt(100));
                text.append(
                                switch (style) {
                                    case HEADINGS -> "Epoch " + epoch + "/9\n";
                                    case NAMED_FOLDS -> "fold " + pass + " epoch=" + epoch + " ";
                                    case PHASES ->
                                        (pass == 2 && epoch == 1 ? "fine-tuning\n" : "") + "epoch=" + epoch + " ";
                                    default -> "epoch=" + epoch + " ";
                                })
                        .append(values);
                checkpoints.add(text.length());
            }
        }
        text.append(style == OutputStyle.SUMMARY ? "final loss=1." + random.nextInt(1000) + "\n" : "");
        checkpoints.add(text.length());
        return new PlannedOutput(text.toString(), checkpoints);
    }
}
