package org.blocktune.cli.sweepfile;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.blocktune.cli.sweepfile.Samples.SPACE;
import static org.blocktune.cli.sweepfile.Samples.read;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.blocktune.model.BadInputException;
import org.blocktune.worker.Objective;
import org.blocktune.worker.Params;
import org.blocktune.worker.Trial;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadSweepFileTest {
    @TempDir
    Path folder;

    /** Each text follows a line with a good space. A semicolon stands for a line's end. */
    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '`', textBlock = """
            trails: 5                                  ¦ 2 ¦ trails: unknown key. Did you mean 'trials'?
            n_trials: 5                                ¦ 2 ¦ Did you mean 'trials'?
            command: [ls]                              ¦ 2 ¦ It belongs under 'objective'
            colour: red                                ¦ 2 ¦ The keys here are label, objective
            seed: 1;seed: 2                            ¦ 3 ¦ 'seed' is repeated
            seed: 1;SEED: 2                            ¦ 3 ¦ 'SEED' is repeated
            label: a/b                                 ¦ 2 ¦ cannot be a path
            label: ..                                  ¦ 2 ¦ cannot be a path
            label: "\\e[2J"                            ¦ 2 ¦ '<U+001B>[2J'
            goal: maximze                              ¦ 2 ¦ the nearest is 'maximize'
            trials: 2.7                                ¦ 2 ¦ found '2.7'. Give a whole number
            trials: 1e999999999                        ¦ 2 ¦ Give a whole number
            trials: [5]                                ¦ 2 ¦ found a list
            block_size: 0                              ¦ 2 ¦ from 1
            target: .nan                               ¦ 2 ¦ Give a number
            target: 1e999                              ¦ 2 ¦ Give a number
            time_limit: 20:00                          ¦ 2 ¦ 11:30:00
            time_limit: 1h30                           ¦ 2 ¦ Give a time
            trial_timeout: 0                           ¦ 2 ¦ Give a time
            heartbeat_timeout: 10ms                    ¦ 2 ¦ at least 500ms
            gpus_per_rank: 1.5                         ¦ 2 ¦ a fraction below 1
            optimizer: tpe                             ¦ 2 ¦ bayesian, genetic, random, sobol, grid
            optimizer:;  type: sobol;  population: 4   ¦ 4 ¦ it is for genetic, not sobol
            trials: 9;optimizer: {type: genetic, generations: 2} ¦ 3 ¦ both give the budget
            pruning:;  type: asha;  factor: 1          ¦ 4 ¦ pruning.factor
            trials: 9;pruning: {type: asha, scouts: 9} ¦ 3 ¦ leaves none to run to its end
            pruning: {type: auto, min_step: 2}         ¦ 2 ¦ auto has no settings
            pruning: {type: median, scouts: 2}         ¦ 2 ¦ it is for asha, not median
            first:;- {x: 0};- {x: 2}                   ¦ 4 ¦ first[1]: parameter 'x': it cannot be 2
            first: [{y: 0}]                            ¦ 2 ¦ 'y' is not a parameter
            objective: python3 train.py                ¦ 2 ¦ Give a map, such as {command:
            objective: {command: [ls], class: a.B}     ¦ 2 ¦ give either 'command'
            objective: {class: a.B, workdir: x}        ¦ 2 ¦ it goes with 'command'
            objective:;  command: [ls];  trials: 5     ¦ 4 ¦ It belongs at the top level
            objective:;  command: []                   ¦ 3 ¦ names no program
            objective:;  command: ls | wc              ¦ 3 ¦ shell
            objective:;  command:;  - ls;  - "{y}"     ¦ 5 ¦ {y} names no parameter
            objective:;  command: [ls];  pattern: "("  ¦ 4 ¦ objective.pattern
            objective:;  command: [ls, --x={x}]        ¦ 3 ¦ Put quotes around
            objective:;  pattern: "a=(\\d+)"           ¦ 3 ¦ single quotes
            objective:;\tcommand: [ls]                 ¦ 3 ¦ spaces in place of tabs
            first: [{x: 1};seed: 4                     ¦ 3 ¦ what opens at
            trials 5;seed: 4                           ¦ 2 ¦ 'key: value'
            metric: “loss”                             ¦ 2 ¦ curly quotes
            seed: *a                                   ¦ 2 ¦ no anchor &a
            first: &a [*a]                             ¦ 2 ¦ no anchor &a
            seed: !include x                           ¦ 2 ¦ for a tag
            ---;seed: 1                                ¦ 3 ¦ a second document
            objective: {class: a.Missing}              ¦ 2 ¦ objective.class: class a.Missing was not found
            objective: {class: java.lang.String}       ¦ 2 ¦ is no Objective
            objective:;  class: a.B;  classpath: b.jar ¦ 4 ¦ b.jar does not exist
            objective:;  command: [no-such-program]    ¦ 3 ¦ no-such-program
            objective: {command: [ls]};warm_start: [a] ¦ 3 ¦ warm_start[0]
            seed: 1                                    ¦ 1 ¦ 'objective' is missing
            """)
    void namesTheLineAndTheFix(String text, int line, String message) {
        refused(SPACE + text.replace(';', '\n'), line, message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '`', textBlock = """
            {type: real, low: 2, high: 1}              ¦ low
            {type: real, low: 0, high: 1, log: true}   ¦ log
            {type: int, low: -1, high: 9, log: true}   ¦ log
            {type: int, low: 0.5, high: 9}             ¦ space.y.low: found '0.5'
            {type: real, low: 0,5, high: 9}            ¦ A comma ends a value
            {type: real, low:0, high: 9}               ¦ Put a space after the colon
            {type: real, min: 0, high: 9}              ¦ Did you mean 'low'?
            {type: real, low: 0}                       ¦ 'high' is missing
            {low: 0, high: 1}                          ¦ 'type' is missing
            {type: choice, values: []}                 ¦ no values
            {type: choice, values: [a, a]}             ¦ twice
            {type: choice, values: [{a: 2}]}           ¦ Put quotes around a map
            {type: choice, values: [a], log: true}     ¦ takes no 'log'
            {values: [a], when: {solvr: [a]}}          ¦ Did you mean 'solver'?
            {values: [a], when: {solver: [rms]}}       ¦ rms
            {values: [a], when: {y: [a]}}              ¦ circle
            null                                       ¦ a list of choices
            """)
    void namesTheParameter(String parameter, String message) {
        refused("space:\n  solver: [adam, sgd]\n  y: " + parameter, 3, "space.y", message);
    }

    @Test
    void refusesWhatIsNoSweepFile() {
        refused("", 1, "found nothing", "blocktune init");
        refused("- a\n- b", 1, "found a list");
        refused("trials: 5", 1, "'space' is missing");
        refused("space: {}", 1, "no parameters");
        refused(SPACE + "label: a\u0001", 2, "U+0001");
        assertThatThrownBy(() -> SweepFile.read(folder.resolve("absent"), List.of(), SweepFile.EarlierLaunches.NONE))
                .hasMessageContaining("absent: no such file");
        assertThatThrownBy(() -> SweepFile.read(folder, List.of(), SweepFile.EarlierLaunches.NONE))
                .hasMessageContaining("blocktune resume");
    }

    @Test
    void refusesPastTheLimits() {
        assertThatThrownBy(() -> read(folder, "#".repeat(SweepFileText.MAX_BYTES + 1)))
                .hasMessageContaining("over 4 MiB");
        refused(SPACE + "first: " + "[".repeat(100_000), 2, "nested more than 32 deep");
        refused("a0: &a0 x\n" + lines(40, "a%2$d: &a%2$d [*a%1$d]"), 33, "nested more than 32 deep");
        refused("a0: &a0 x\n" + lines(20, "a%2$d: &a%2$d [" + "*a%1$d, ".repeat(10) + "]"), 8, "aliases expand");
        refused("space:\n" + lines(1001, "  p%d: [a]"), 1, "1001 parameters", "1000");
    }

    /** An objective that checks its arguments. */
    public static final class Picky implements Objective {
        public static void checkArgs(Params args) {
            args.allowOnly("epochs");
            args.count("epochs", 1);
        }

        @Override
        public double evaluate(Trial trial) {
            return 0;
        }
    }

    @Test
    void refusesArgumentsThatTheClassRefuses() throws IOException {
        String sweep = SPACE + "objective:\n  class: " + Picky.class.getName() + "\n  args: ";
        refused(sweep + "{epochs: ten}", 4, "objective.args: 'epochs' is ten, which is not a number");
        refused(sweep + "{epoch: 3}", 4, "objective.args: 'epoch' is unknown", "[epochs]");
        read(folder, sweep + "{epochs: 3}").checks().checkRunnable(true);
    }

    private static String lines(int count, String format) {
        return IntStream.range(0, count)
                .mapToObj(i -> format.formatted(i, i + 1))
                .collect(Collectors.joining("\n"));
    }

    private void refused(String text, int line, String... parts) {
        assertThatThrownBy(() -> {
                    SweepChecks checks = read(folder, text).checks();
                    checks.checkRunnable(true);
                    checks.warmStart(true, note -> {});
                })
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith(folder.resolve("sweep.yaml") + ":" + line + ": ")
                .hasMessageContainingAll(parts)
                .hasMessageNotContaining("\n");
    }
}
