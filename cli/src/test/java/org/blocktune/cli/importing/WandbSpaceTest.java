package org.blocktune.cli.importing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.blocktune.cli.sweepfile.SweepFile;
import org.blocktune.optimizer.space.ChoiceParameter;
import org.blocktune.optimizer.space.NullValue;
import org.blocktune.optimizer.space.Space;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WandbSpaceTest extends ImportCase {
    private static final String HEAD = "method: bayes\nmetric: {name: loss}\nrun_cap: 5\n";

    /** The last column is a part of what must be listed, or empty where the counterpart is exact. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        min: 1, max: 8                                              | type: int, low: 1, high: 8                     |
        min: 1.0, max: 8.0                                          | type: real, low: 1, high: 8                    |
        min: 0, max: 0.5                                            | type: real, low: 0, high: 0.5                  |
        min: 1e-6, max: 1e-3                                        | type: real, low: 1e-6, high: 1e-3              |
        distribution: uniform, min: 1, max: 8                       | type: real, low: 1, high: 8                    |
        distribution: int_uniform, min: -1.0, max: 1_000            | type: int, low: -1, high: 1000                 |
        distribution: q_uniform, min: 10, max: 100, q: 8            | type: int, low: 8, high: 96, step: 8           |
        distribution: q_uniform, min: 0.12, max: 0.7, q: 0.1        | type: real, low: 0.1, high: 0.7, step: 0.1     |
        distribution: q_uniform, min: 1, max: 4                     | type: int, low: 1, high: 4                     |
        distribution: log_uniform_values, min: 1e-4, max: 0.1       | type: real, low: 1e-4, high: 0.1, log: true    |
        distribution: inv_log_uniform_values, min: 2, max: 50       | type: real, low: 2, high: 50, log: true        |
        distribution: log_uniform, min: -9.210340372, max: 0        | type: real, low: 1e-4, high: 1, log: true      |
        distribution: inv_log_uniform, min: 0, max: 2.302585093     | type: real, low: 0.1, high: 1, log: true       |
        distribution: log_uniform, min: 0.001, max: 1               | type: real, low: 1.001001, high: 2.718282, log: true | If you meant 0.001 to 1.0
        distribution: q_log_uniform, min: 2.7726, max: 5.5452, q: 8 | type: int, low: 16, high: 256, log: true, step: 8 |
        distribution: q_log_uniform_values, min: 32, max: 256, q: 8 | type: int, low: 32, high: 256, log: true, step: 8 |
        distribution: q_log_uniform_values, min: 1, max: 64, q: 8   | type: int, low: 8, high: 64, log: true, step: 8 | smallest draws to 0
        distribution: normal, mu: 0.1, sigma: 0.1                   | type: real, low: -0.2, high: 0.4, default: 0.1 | normal has no counterpart
        distribution: normal                                        | type: real, low: -3, high: 3, default: 0       | normal has no counterpart
        distribution: q_normal, mu: 100, sigma: 10, q: 8            | type: int, low: 72, high: 128, step: 8, default: 96 | q_normal has no
        distribution: log_normal, mu: 0, sigma: 0.7675283643        | type: real, low: 0.1, high: 10, log: true, default: 1 | log_normal has no
        distribution: q_log_normal, mu: 4, sigma: 0.5               | type: int, low: 12, high: 245, log: true, default: 55 | q_log_normal has no
        distribution: beta                                          | type: real, low: 0, high: 1                    |
        distribution: beta, a: 2, b: 6                              | type: real, low: 0, high: 1, default: 0.25     | beta has no counterpart
        distribution: q_beta, a: 2, b: 6, q: 0.2                    | type: real, low: 0, high: 1, step: 0.2, default: 0.2 | q_beta has no
        distribution: categorical, values: [a, b]                   | values: [a, b]                                 |
        distribution: constant, value: 3                            | values: [3]                                    |
        values: 3                                                   | values: [3]                                    |
        values: [1, 2, 1.0]                                         | values: [1, 2]                                 | more than once
        values: [a, b], probabilities: [0.5, 0.5]                   | values: [a, b]                                 |
        values: [a, b, c], probabilities: [0.2, 0, 0.8]             | values: [a, c], default: c                     | has no probabilities
        distribution: uniform, values: [0.2, 0.3]                   | values: [0.2, 0.3]                             | uniform is not used
        distribution: uniform, min: 0, max: 1, q: 0.1               | type: real, low: 0, high: 1                    | parameters.x.q is not used
        """)
    void translatesEachDistribution(String wandb, String expected, String listed) {
        Space space = importedWandb(HEAD + "parameters: {x: {" + wandb + "}}").space();
        Space wanted = SweepFile.ofText("space: {x: {" + expected + "}}", Path.of("s.yaml"))
                .sweep()
                .space();
        assertThat(space.parameters()).isEqualTo(wanted.parameters());
        assertThat(space.defaults()).isEqualTo(wanted.defaults());
        if (listed == null) {
            assertThat(printed).doesNotContain("Not imported");
        } else {
            assertListed(listed);
        }
    }

    @Test
    void givesValuesTheTypesOfPyYaml() {
        Space space = importedWandb(HEAD + """
                parameters:
                  x:
                    values: [no, On, "no", None, ~, 010, "010", 0x1f, 1_024, 1:30, 1e-4, .5, 3.10, "3.10", [64, [a]], []]
                """).space();
        assertThat(((ChoiceParameter) space.parameter("x")).values())
                .containsExactly(
                        false,
                        true,
                        "no",
                        "None",
                        NullValue.NULL,
                        8L,
                        "010",
                        31L,
                        1024L,
                        90L,
                        1e-4,
                        0.5,
                        3.1,
                        "3.10",
                        List.of(64L, List.of("a")),
                        List.of());
    }

    @Test
    void joinsNestedNamesAndKeepsMapsAsJson() {
        var sweep = importedWandb(HEAD + """
                program: train.py
                parameters:
                  model.depth: {min: 1, max: 3}
                  optim:
                    parameters:
                      decay: {parameters: {rate: {values: [0.1, .inf]}}}
                      kind: {values: [{name: sgd, nesterov: true}, adam]}
                """);
        assertThat(sweep.space().names()).containsExactly("model.depth", "optim.decay.rate", "optim.kind");
        assertThat(((ChoiceParameter) sweep.space().parameter("optim.kind")).values())
                .containsExactly("{\"name\":\"sgd\",\"nesterov\":true}", "\"adam\"");
        assertThat(command(sweep).env())
                .containsAllEntriesOf(Map.of(
                        "BLOCKTUNE_WANDB_GROUPS", "[\"optim\",\"optim.decay\"]",
                        "BLOCKTUNE_WANDB_JSON", "[\"optim.decay.rate\",\"optim.kind\"]"));
    }

    @Test
    void aGridGetsNoDefaults() {
        var sweep = importedWandb("method: grid\nparameters: {x: {values: [a, b], probabilities: [0.1, 0.9]}}");
        assertThat(sweep.space().defaults()).isEmpty();
        assertThat(sweep.plannedTrials()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        3                                                   | parameters.x: found '3'. Give a map
        {}                                                  | parameters.x: it has no values, value, or min and max
        {valeus: [1]}                                       | Is 'valeus' a misspelling?
        {values: []}                                        | x.values: found a list. Give a list with at least one
        {min: 1}                                            | parameters.x: it has no max
        {min: 2, max: 1}                                    | x.max: it is below min (2)
        {min: a, max: 1}                                    | x.min: found 'a'. Give a number
        {distribution: loguniform, min: 1, max: 2}          | the nearest is 'log_uniform'
        {distribution: int_uniform, min: 0.5, max: 2}       | x.min: found '0.5'. Give a whole number
        {distribution: log_uniform_values, min: 0, max: 1}  | x.min: found '0'. Give a number above 0
        {distribution: log_uniform, min: 32, max: 1024}     | write distribution: log_uniform_values
        {distribution: q_log_uniform, min: 16, max: 128}    | too wide for whole numbers
        {distribution: q_uniform, min: 0, max: 1, q: 0}     | x.q: found '0'. Give a number above 0
        {distribution: normal, sigma: -1}                   | x.sigma: found '-1'
        {values: [a, b], probabilities: [1]}                | for each of the 2 values
        {parameters: {}}                                    | x.parameters: it is empty
        """)
    void refusesABadParameterWithItsLine(String parameter, String message) {
        assertThat(refusal(write("w.yaml", HEAD + "parameters:\n  x: " + parameter)))
                .contains("w.yaml:5: ", message);
    }

    @Test
    void refusesANameThatCouldBeNestedOrNot() {
        assertThat(refusal(write("w.yaml", "parameters: {a: {parameters: {b: {value: 1}}}, a.c: {value: 2}}")))
                .contains("parameters.a.c: its name would pass for one of the nested parameters of parameters.a");
    }
}
