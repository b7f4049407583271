package org.blocktune.optimizer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.blocktune.optimizer.space.Parameter.choice;
import static org.blocktune.optimizer.space.Parameter.integer;
import static org.blocktune.optimizer.space.Parameter.real;

import java.util.List;
import java.util.Map;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Space;
import org.junit.jupiter.api.Test;

/** The numbers here are those that release 5453efc saved for the same spaces. They must never be changed. */
class SavedStateTest {
    private static final OptimizerState SAVED = new OptimizerState(
            "bayesian",
            Map.of(
                    "fits", List.of(10.0, 14.0),
                    "hyperparameters",
                            List.of(
                                    1.0631533808462523,
                                    1.7821968539171242,
                                    -1.4239585209631525,
                                    0.068209662076944,
                                    -20.678503398821714,
                                    3.2930137759767706,
                                    1.9049300394932538),
                    "space", List.of(3.6672924E8)));

    private static OptimizerState afterRestoring(Parameter parameter) {
        Optimizer optimizer = Optimizers.bayesian(Space.of(parameter), Goal.MINIMIZE, 1);
        optimizer.restore(SAVED);
        return optimizer.state();
    }

    @Test
    void aSavedStateIsLoadedForItsOwnSpaceOnly() {
        assertThat(afterRestoring(real("x", 0, 1))).isEqualTo(SAVED);
        for (Parameter other : List.of(
                real("x", 0, 2),
                real("y", 0, 1),
                real("x", 0, 1).withStep(0.5),
                integer("x", 0, 1),
                choice("x", 0, 1))) {
            assertThat(afterRestoring(other).numbers()).isEmpty();
        }
    }

    /** A list of numbers in a sweep file had no order when these states were saved. */
    @Test
    void orderConstraintsAndDefaultsLeaveTheFingerprintAlone() {
        Space now = Space.of(choice("batch", 64, 16, 32).inOrder())
                .where(point -> true)
                .withDefaults(Map.of("batch", 16));
        assertThat(SpaceFingerprint.of(now)).isEqualTo(SpaceFingerprint.of(Space.of(choice("batch", 64, 16, 32))));
    }

    @Test
    void everyKindOfParameterKeepsItsFingerprint() {
        assertThat(SpaceFingerprint.of(SearchFixtures.MIXED)).isEqualTo(1170629475);
        Space space = Space.of(
                choice("größe", 0.5, -1e-7, "a, b"),
                integer("n", -3, 3),
                real("x", -1e10, 2.5e10).when("n", 1, 2).when("größe", "a, b"));
        assertThat(SpaceFingerprint.of(space)).isEqualTo(-1282454963);
    }
}
