package org.blocktune.coordinator.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.blocktune.coordinator.scheduler.OptimizerCommand;
import org.blocktune.coordinator.scheduler.Prefetch;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.Pruners;
import org.junit.jupiter.api.Test;

class AutoPruningTest {
    private static final int TRIALS = 40;
    private static final int LENGTH = 20;

    private static CoreHarness harness() {
        CoreHarness harness = new CoreHarness();
        harness.prefetch = Prefetch.OFF;
        harness.optimizer = () -> Optimizers.bayesian(CoreHarness.SPACE, Goal.MINIMIZE, 1);
        harness.pruner = () -> Pruners.auto(Goal.MINIMIZE, CoreHarness.SPACE, TRIALS, 0);
        return harness;
    }

    /** Runs the sweep on one block, which is killed after every so many reports, and gives each trial's point, state and value. */
    private static List<List<Object>> sweep(int reportsPerLaunch) {
        CoreHarness harness = harness().launch(1, TRIALS);
        Map<Integer, Integer> steps = new HashMap<>();
        for (int reports = 1; harness.reason == null; reports++) {
            int id = harness.trialOn(0);
            int step = steps.merge(id, 1, Integer::sum);
            double value = Math.pow(harness.state.trial(id).point().real("x") - 0.3, 2) + 1.0 / step;
            harness.report(0, step, value);
            if (step == LENGTH || harness.state.trial(id).state() == TrialState.PRUNED) {
                harness.complete(0, value);
            }
            if (reports % reportsPerLaunch == 0 && harness.reason == null) {
                harness.launch(1, TRIALS);
            }
        }
        return harness.state.trials().stream()
                .map(trial -> List.<Object>of(trial.params(), trial.state(), trial.value()))
                .toList();
    }

    @Test
    void aSweepThatIsKilledAgainAndAgainRunsAndPrunesTheSameTrials() {
        List<List<Object>> undisturbed = sweep(Integer.MAX_VALUE);
        assertThat(undisturbed).hasSize(TRIALS);
        assertThat(undisturbed)
                .filteredOn(trial -> trial.get(1) == TrialState.PRUNED)
                .hasSizeBetween(TRIALS / 2, TRIALS - 2);
        assertThat(sweep(23)).isEqualTo(undisturbed);
    }

    @Test
    void theOptimizerHearsOfARunningTrialsStepsAlsoAfterAResume() {
        CoreHarness harness = harness().launch(1, TRIALS).report(0, 1, 0.5).report(0, 2, 0.4);
        assertThat(harness.commands)
                .filteredOn(OptimizerCommand.Report.class::isInstance)
                .hasSize(2);
        harness.commands.clear();
        harness.launch(1, TRIALS);
        assertThat(((OptimizerCommand.Rebuild) harness.commands.get(0)).reported())
                .extracting(TrialRecord::id)
                .containsExactly(0);
    }

    @Test
    void trialsWithNoStepsRunToTheirEndAndTheUserIsToldOnce() {
        CoreHarness harness = harness().launch(2, 10).playOut((block, point) -> point.real("x"));
        assertThat(harness.states()).hasSize(10).containsOnly(TrialState.COMPLETE);
        assertThat(harness.warnings()).containsOnlyOnce("reported no step");
    }
}
