package org.blocktune.coordinator.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.blocktune.model.expression.SpaceRules;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Pruners;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.junit.jupiter.api.Test;

class SpaceRulesTest {
    private final CoreHarness sweep = new CoreHarness();

    @Test
    void aTrialIsGivenConstantsAndDerivedValuesAndRecordsItsParametersAlone() {
        sweep.rules = new SpaceRules(Map.of(), Map.of("steps", 20L), Map.of("warmup", "round(steps * x)"), List.of());
        sweep.first = List.of(at(0.25));
        sweep.launch(1, 1);
        assertThat(sweep.running.get(0).attempt().params()).isEqualTo(Map.of("x", 0.25, "steps", 20L, "warmup", 5L));
        assertThat(sweep.state.trial(0).params()).isEqualTo(Map.of("x", 0.25));
    }

    @Test
    void aPointWithNoDerivedValueFailsWithoutRunningAndTheBlockGoesOn() {
        sweep.rules = new SpaceRules(Map.of(), Map.of(), Map.of("y", "1 / (x - 0.25)"), List.of());
        sweep.first = List.of(at(0.25));
        sweep.launch(1, 3).playOut((trial, point) -> point.real("x"));
        assertThat(sweep.states()).containsExactly(TrialState.FAILED, TrialState.COMPLETE, TrialState.COMPLETE);
        assertThat(sweep.state.trial(0).error()).startsWith("derived.y: at x=0.25, it divides by zero.");
        assertThat(sweep.reason).isEqualTo(StopReason.BUDGET);
    }

    @Test
    void suchAPointMayEndTheBudget() {
        sweep.rules = new SpaceRules(Map.of(), Map.of(), Map.of("y", "1 / (x - 0.25)"), List.of());
        sweep.first = List.of(at(0.5), at(0.25));
        sweep.launch(1, 2).complete(0, 1);
        assertThat(sweep.states()).containsExactly(TrialState.COMPLETE, TrialState.FAILED);
        assertThat(sweep.reason).isEqualTo(StopReason.BUDGET);
    }

    @Test
    void anInterruptedTrialThatBreaksANewConstraintDoesNotRunAgain() {
        sweep.first = List.of(at(0.75));
        sweep.launch(1, 2).halt();
        sweep.first = List.of();
        sweep.rules = new SpaceRules(Map.of(), Map.of(), Map.of(), List.of("x < 0.5"));
        sweep.launch(1, 2);
        assertThat(sweep.trialOn(0)).isEqualTo(1);
        assertThat(sweep.warnings()).contains("trial 0 breaks a constraint now");
        assertThat(sweep.history().toRunAgain()).isEmpty();
    }

    @Test
    void theDefaultTrialIsNeverPruned() {
        sweep.rules = new SpaceRules(Map.of("x", 0.5), Map.of(), Map.of(), List.of());
        sweep.first = List.of(at(0.5));
        sweep.pruner = () -> Pruners.median(Goal.MINIMIZE, 1, 1);
        sweep.launch(3, 3);
        for (int step = 1; step <= 3 && sweep.running.containsKey(2); step++) {
            sweep.report(1, step, 0.1).report(0, step, 5).report(2, step, 9);
        }
        assertThat(sweep.states()).containsExactly(TrialState.RUNNING, TrialState.RUNNING, TrialState.PRUNED);
        assertThat(sweep.complete(0, 9).history().defaultTrial())
                .map(TrialRecord::id)
                .hasValue(0);
    }

    @Test
    void earlierTrialsGetAnAddedParametersFormerValueOrElseItsDefault() {
        sweep.rules = new SpaceRules(Map.of(), Map.of("wd", 1L), Map.of("twice", "2 * x"), List.of());
        sweep.first = List.of(at(0.25), at(0.75));
        sweep.launch(1, 4).complete(0, 1).halt();

        sweep.space = Space.of(
                Parameter.real("x", 0, 1),
                Parameter.real("wd", 0, 2),
                Parameter.real("twice", 0, 2),
                Parameter.choice("solver", "adam", "sgd"),
                Parameter.real("momentum", 0, 1).when("solver", "sgd"));
        sweep.rules =
                new SpaceRules(Map.of("wd", 0.5, "solver", "adam", "momentum", 0.9), Map.of(), Map.of(), List.of());
        sweep.first = List.of(new Point(Map.of("x", 0.5, "wd", 0.5, "twice", 1.0, "solver", "adam")));
        sweep.launch(1, 4);

        assertThat(sweep.state.trial(0).params())
                .isEqualTo(Map.of("x", 0.25, "wd", 1.0, "twice", 0.5, "solver", "adam"));
        assertThat(sweep.trialOn(0)).as("the interrupted trial goes on").isEqualTo(1);
        assertThat(sweep.warnings()).contains("as having run with wd=1, twice as it was derived, solver=adam");
        SweepState replayed = new SweepState();
        sweep.journal.forEach(replayed::apply);
        assertThat(replayed.trials()).isEqualTo(sweep.state.trials());
    }

    @Test
    void theDefaultOfAnAddedParameterAloneStartsNoTrialOfItsOwn() {
        sweep.launch(1, 1).complete(0, 1);
        sweep.space = Space.of(Parameter.real("x", 0, 1), Parameter.real("wd", 0, 2));
        sweep.rules = new SpaceRules(Map.of("wd", 0.0), Map.of(), Map.of(), List.of());
        Point middle = new Point(Map.of("x", 0.5, "wd", 0.0));
        sweep.first = List.of(middle);
        sweep.launch(1, 2);
        assertThat(sweep.state.trial(1).point()).isNotEqualTo(middle);
    }

    private static Point at(double x) {
        return new Point(Map.of("x", x));
    }
}
