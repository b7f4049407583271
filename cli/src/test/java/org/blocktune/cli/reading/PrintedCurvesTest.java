package org.blocktune.cli.reading;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.blocktune.model.attempt.Step;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;
import org.blocktune.model.objective.ObjectiveSpec.Restarts;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Pruner;
import org.blocktune.optimizer.Pruners;
import org.junit.jupiter.api.Test;

/** However a script prints its curves, a sweep gets those curves and the verdicts that they earn, or it stops. */
class PrintedCurvesTest {
    private static final int SEEDS = 3000;
    private static final int TRIALS = 6;
    private static final int EPOCHS = 5;

    @Test
    void givesTheTrueCurvesAndVerdictsOrAStop() {
        Map<String, String> wrong = new TreeMap<>();
        int pruned = 0;
        int stops = 0;
        for (long seed = 0; seed < SEEDS; seed++) {
            Printer printer = new Printer(seed);
            Random random = new Random(seed);
            List<List<double[]>> trials =
                    Stream.generate(() -> curves(printer, random)).limit(TRIALS).toList();
            Supplier<Pruner> pruner =
                    seed % 2 == 0 ? () -> Pruners.asha(Goal.MINIMIZE, 1, 2) : () -> Pruners.median(Goal.MINIMIZE, 1, 2);
            List<String> outputs = trials.stream().map(printer::print).toList();
            ReplayedSweep sweep =
                    new ReplayedSweep(outputs, new ReadingRules(null, null, printer.reduceBest, Restarts.AUTO), pruner);

            // Only folds that are neither named nor summed up leave two readings.
            boolean stopped = sweep.reason == StopReason.AMBIGUOUS_OUTPUT && printer.folds == Printer.Folds.UNNAMED;
            List<String> got = sweep.sweepState.results().stream()
                    .map(PrintedCurvesTest::describe)
                    .toList();
            List<String> truth = stopped ? List.of() : truth(printer, trials, pruner.get());
            if (!got.equals(truth)) {
                wrong.putIfAbsent(
                        printer.toString(), "seed %d%n%s%n%s%n%s".formatted(seed, outputs.get(0), got, truth));
            }
            pruned += (int)
                    got.stream().filter(trial -> trial.startsWith("PRUNED")).count();
            stops += stopped ? 1 : 0;
        }
        assertThat(wrong.keySet()).as(() -> wrong.values().iterator().next()).isEmpty();
        assertThat(pruned).isBetween(SEEDS, SEEDS * (TRIALS - 1));
        assertThat(stops).isBetween(1, SEEDS / 10);
    }

    /** Their values have a fifth digit, which the other numbers in the output lack. */
    static List<double[]> curves(Printer printer, Random random) {
        return Stream.generate(() -> random.ints(EPOCHS, 1000, 9000)
                        .mapToDouble(digits -> (10 * digits + 5) / 1e5)
                        .toArray())
                .limit(printer.folds == Printer.Folds.NONE ? 1 : 3)
                .toList();
    }

    /** The pruner, fed the curves themselves. Of several folds it sees the first. */
    private static List<String> truth(Printer printer, List<List<double[]>> trials, Pruner pruner) {
        List<String> truth = new ArrayList<>();
        for (List<double[]> curves : trials) {
            List<Step> steps = new ArrayList<>();
            boolean pruned = false;
            for (int i = 0; i < EPOCHS && !pruned; i++) {
                steps.add(Step.of(printer.firstEpoch + i, curves.get(0)[i]));
                pruned = pruner.shouldPrune(truth.size(), printer.firstEpoch + i, curves.get(0)[i]) && i < EPOCHS - 1;
            }
            truth.add(
                    pruned
                            ? describe(
                                    TrialState.PRUNED,
                                    steps.get(steps.size() - 1).value(),
                                    steps)
                            : describe(TrialState.COMPLETE, printer.result(curves), steps));
        }
        return truth;
    }

    private static String describe(TrialRecord trial) {
        return describe(trial.state(), trial.value(), trial.steps());
    }

    private static String describe(TrialState state, Double value, List<Step> steps) {
        return state.name() + " " + value + " "
                + steps.stream().map(step -> step.step() + ":" + step.value()).toList();
    }
}
