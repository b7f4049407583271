package org.blocktune.cli.sweepfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.blocktune.coordinator.Sweep;
import org.blocktune.coordinator.scheduler.SerialScheduler;
import org.blocktune.model.BadInputException;
import org.blocktune.model.Json;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.space.NullValue;
import org.blocktune.optimizer.space.Parameter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpaceSectionTest {
    private static final String SPACE = """
            space:
              optim.lr: {type: real, low: 1e-5, high: 1e-1, log: true, default: 3e-4}
              amp:      {type: flag, off: --no-amp, default: true}
              units:    {type: choice, values: [[64], [64, 32], []], default: [64, 32]}
              batch:    [64, 16, 32]
              seeds:    {values: [3, 1], ordered: false}
              depth:    {values: [4, null, "null"], default: null}
              width:    {type: int, low: 32, high: 512, step: 8}
              heads:    [2, 4, 6, 8]
              steps:    2000
              betas:    {value: [0.9, 0.999]}
              nothing:  {value: null, spelling: {null: None}}
              fast:     {type: flag, value: true}
            derived: {warmup: "round(steps / 10)", head_width: width // heads}
            constraints:
              - width % heads == 0
              - head_width < 30
            """;

    @TempDir
    Path folder;

    @Test
    void readsEveryKindOfEntryAndStoresItAsItWas() throws IOException {
        SweepFile file = Samples.read(
                folder,
                SPACE
                        + "objective: {command: [prog, \"{args}\"]}\nfirst: [{batch: 16, seeds: 1, width: 32, heads: 2, units: []}]");
        Sweep sweep = file.sweep();
        assertThat(sweep.parameters())
                .containsExactly("optim.lr", "amp", "units", "batch", "seeds", "depth", "width", "heads");
        assertThat(sweep.space().parameter("batch"))
                .isEqualTo(Parameter.choice("batch", 64, 16, 32).inOrder());
        assertThat(sweep.space().parameter("seeds")).isEqualTo(Parameter.choice("seeds", 3, 1));
        assertThat(sweep.space().parameter("depth")).isEqualTo(Parameter.choice("depth", 4, NullValue.NULL, "null"));
        assertThat(sweep.rules().constants())
                .isEqualTo(
                        Map.of("steps", 2000L, "betas", List.of(0.9, 0.999), "nothing", NullValue.NULL, "fast", true));
        assertThat(sweep.command().start().flags())
                .isEqualTo(Map.of(
                        "amp",
                        new ObjectiveSpec.Flag("--amp", "--no-amp"),
                        "fast",
                        new ObjectiveSpec.Flag("--fast", "")));
        assertThat(sweep.command().start().spellings()).isEqualTo(Map.of("nothing", Map.of("null", "None")));

        assertThat(sweep.first()).hasSize(2).allMatch(sweep.space()::containsAllowed);
        assertThat(sweep.first().get(0).values())
                .containsAllEntriesOf(
                        Map.of("optim.lr", 3e-4, "amp", true, "units", List.of(64L, 32L), "depth", NullValue.NULL));
        assertThat(sweep.first().get(1).values())
                .containsAllEntriesOf(Map.of("optim.lr", 3e-4, "units", List.of(), "width", 32L));

        Sweep stored = SweepFile.stored(
                        Json.MAPPER.readValue(sweep.document().toString(), ObjectNode.class), sweep.folder(), List.of())
                .sweep();
        assertThat(stored.space().parameters()).isEqualTo(sweep.space().parameters());
        assertThat(stored)
                .extracting("rules", "first", "objective")
                .containsExactly(sweep.rules(), sweep.first(), sweep.objective());
    }

    @ParameterizedTest
    @ValueSource(strings = {"bayesian", "genetic", "random", "sobol", "grid"})
    void noOptimizerRunsAPointThatBreaksAConstraintWhereOneInAHundredIsAllowed(String optimizer) throws IOException {
        Sweep sweep = Samples.read(folder, """
                space: {a: {type: int, low: 0, high: 99}, b: {type: int, low: 0, high: 99}}
                derived: {total: a + b}
                constraints: total % 100 == 7
                optimizer:\s""" + optimizer).sweep();
        SerialScheduler scheduler = new SerialScheduler(
                SweepSettings.of("s", "loss", Goal.MINIMIZE, sweep.space(), 1, 25)
                        .with(sweep.rules(), sweep.first()),
                sweep.search().optimizer(),
                List.of());
        for (int id = 0; id < 25; id++) {
            Map<String, Object> values = scheduler.ask().orElseThrow().params();
            assertThat(values.get("total")).isIn(7L, 107L).isEqualTo((Long) values.get("a") + (Long) values.get("b"));
            scheduler.tell(id, (Long) values.get("a"));
        }
        assertThat(sweep.plannedTrials()).isEqualTo(100);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            y: 0.1, 0.01 | | :4: space.y: '0.1, 0.01' would be a constant
            y: uniform(0,1) | | would be a constant
            y: 1-10 | | would be a constant
            y: | | space.y: found nothing
            y: {lr: {type: real, low: 0, high: 1}} | | a dotted name, such as y.lr
            y: {value: 1, default: 1} | | a constant takes no 'default'
            y: {type: constant} | | 'value' is missing
            y: {type: flag, on: -a, off: -a} | | 'on' and 'off' are the same
            y: {type: flag, values: [1]} | | type flag takes no 'values'
            y: {type: int, low: 1, high: 4, default: 5} | | :4: space.y.default:
            y: {values: [a, b], default: c} | | space.y.default: it cannot be c
            y: {values: [1], when: {k: [1]}} | | 'k' is not a parameter
            y: 1 | derived: {y: x} | :5: derived.y: `space` has this name too
            y: 1 | derived: {a: b, b: a} | :5: derived.a: it depends on itself (a -> b -> a)
            y: 1 | derived: {a: y / x} | :5: derived.a: at x=0.0, it divides by zero. Change the expression
            y: 1 | derived: {a: 1 / (n - 3)} | at n=3, it divides by zero
            y: 1 | derived: {a: max(x, y)} | put quotes around an expression that has a comma
            y: 1 | constraints: [n < 9, x > 2] | :5: constraints[1]: no point was found that meets 'x > 2'
            y: 1 | constraints: [n < 3, n > 4] | no point was found that meets them all
            y: 1 | constraints: [n % 2] | not true or false
            width: 1 | constraints: [widht < 5] | 'widht' is not a parameter
            y: {values: [1, 2], default: 2} | constraints: [y < 2] | :4: space.y.default: the defaults break the constraint 'y < 2'
            y: 1 | ~constraints: [x > 0.3 and x < 0.4]\\noptimizer: grid~ | no point of the grid meets the constraints
            y: 1 | ~constraints: [n < 3]\\nfirst: [{x: 0, n: 3}]~ | first[0]: it breaks the constraint 'n < 3'
            y: 1 | first: [{x: 0, n: 3, y: 2}] | first[0].y: it is a constant or a derived value
            api_key: abcdef123456 | | looks like a secret
            """)
    void refusesWithThePlaceAndTheFix(String entry, String more, String message) {
        String text = "space:\n  x: {type: real, low: 0, high: 1}\n  n: {type: int, low: 1, high: 8}\n  " + entry + "\n"
                + (more == null ? "" : more.replace("\\n", "\n"));
        assertThatThrownBy(() -> Samples.read(folder, text).checks().checkRunnable(true))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aConstraintMakesADivisionSafe() throws IOException {
        Sweep sweep = Samples.read(
                        folder,
                        "space: {n: {type: int, low: 0, high: 3}}\nderived: {a: 6 // n}\nconstraints: [n != 0]\noptimizer: grid")
                .sweep();
        assertThat(sweep.plannedTrials()).isEqualTo(3);
    }
}
