package org.blocktune.cli.importing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.blocktune.coordinator.Sweep;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.space.NullValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WandbSweepTest extends ImportCase {
    private static final String SPACE = "parameters: {lr: {min: 0.001, max: 0.1}}\n";
    private static final String WHOLE = """
            name: résumé
            program: train.py
            project: digits
            method: random
            metric: {name: val/score, goal: maximize, target: 0.99}
            run_cap: 12
            early_terminate: {type: hyperband, min_iter: 2, eta: 4}
            """ + SPACE;

    @Test
    void translatesTheSettingsAndSaysHowTheMetricIsRead() {
        write("train.py", "import wandb\n");
        Sweep sweep = importedWandb(WHOLE);
        assertThat(List.of(
                        sweep.label(),
                        sweep.metric(),
                        sweep.goal(),
                        sweep.search().type()))
                .containsExactly("résumé", "val/score", Goal.MAXIMIZE, "random");
        assertThat(sweep.target()).isEqualTo(0.99);
        assertThat(sweep.plannedTrials()).isEqualTo(12);
        assertThat(writtenText()).contains("pruning: {type: asha, min_step: 2, factor: 4}", "workdir: \"..\"");
        assertThat(command(sweep).env())
                .containsEntry("WANDB_PROJECT", "digits")
                .containsEntry("WANDB_MODE", "offline");
        assertListed("The metric is read from the script's calls of wandb.log");
        assertThat(printed).doesNotContain("Not imported");
        assertThat(output().resolveSibling("sweep-wandb/sitecustomize.py")).exists();
        assertThat(run(0, "check", output().toString())).doesNotContain("warning");
    }

    @Test
    void readsTheOutputOfAScriptThatDoesNotUseWandb() {
        write("train.py", "print('val/score=1')\n");
        importedWandb(WHOLE);
        assertListed("train.py does not mention wandb, so the metric is read from what it prints");
        assertThat(writtenText()).doesNotContain("read:");
    }

    /** The arguments are those that wandb 0.25's create_sweep_command_args gives; ImportIT asks wandb itself. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        args                  | --lr=0.5 --use_amp=False --norm=None --tag=a,b
        args_no_hyphens       | lr=0.5 use_amp=False norm=None tag=a,b
        args_no_equals        | --lr 0.5 --use_amp False --norm None --tag a,b
        args_no_boolean_flags | --lr=0.5 --norm=None --tag=a,b
        args_append_hydra     | +lr=0.5 +use_amp=False +norm=None +tag=a,b
        args_override_hydra   | ++lr=0.5 ++use_amp=False ++norm=None ++tag=a,b
        """)
    void passesWhatTheAgentPasses(String macro, String expected) {
        write("train.py", macro.matches(".*(hyphens|hydra)") ? "@hydra.main()" : "import wandb");
        Sweep sweep = importedWandb("""
                program: train.py
                command: ["${env}", "${interpreter}", "${program}", "${%s}"]
                parameters:
                  lr: {min: 0.1, max: 1.0}
                  use_amp: {values: [true, false]}
                  norm: {values: [null, batch]}
                  tag: {values: ["a,b", c]}
                """.formatted(macro));
        Map<String, Object> point = Map.of("lr", 0.5, "use_amp", false, "norm", NullValue.NULL, "tag", "a,b");
        assertThat(arguments(sweep, point))
                .filteredOn(word -> !word.startsWith("hydra.run.dir="))
                .containsExactlyInAnyOrder(("train.py " + expected).split(" "));
    }

    @Test
    void passesConstantsInPythonsSpelling() {
        String constants =
                "parameters: {x: {values: [1]}, my_flag: {value: yes}, b: {value: null}, c: {value: 'no'}}\n";
        importedWandb("program: train.py\n" + constants);
        assertThat(run(0, "check", output().toString())).contains("train.py --x=1 --my_flag=True --b=None --c=no\n");
        importedWandb("command: [python3, train.py, '${args_no_boolean_flags}']\n" + constants);
        assertThat(run(0, "check", output().toString())).contains("train.py --x=1 --my_flag --b=None --c=no\n");
    }

    @Test
    void leavesToItsLauncherWhatNoPlaceholderCanSpell() {
        Sweep sweep = importedWandb("""
                command: [./train, "${envvar:DATA}/x", "${args}", "${args_json_file}"]
                parameters: {lr: {values: [1, 2]}, units: {value: [64, 32]}, optim: {parameters: {a: {value: 1}}}}
                """);
        assertThat(command(sweep).words().subList(1, 8))
                .containsExactly(
                        "{folder}/sweep-wandb/blocktune_wandb.py",
                        "./train",
                        "${envvar:DATA}/x",
                        "--lr={lr}",
                        "--units=${config:units}",
                        "--optim=${config:optim}",
                        "${wandb:args_json_file}");
        assertThat(run(0, "check", output().toString())).contains("--units=${config:units}");
    }

    @Test
    void usersTextStaysText() {
        Sweep sweep = importedWandb("""
                name: "../x\\ntrials: 1"
                description: "first\\ntrials: 2\\u2028trials: 3\\e[2J"
                "odd\\ntrials: 4": 1
                project: "$HOME {lr}"
                command: ["${env}", "A=1", prog, "{lr}", "{{lr}}", "a: b # c", "", yes, "--x=${args}", "${arg}", "${args}"]
                """ + SPACE);
        assertThat(arguments(sweep, Map.of("lr", 0.5)))
                .containsExactly("A=1", "prog", "{lr}", "{{lr}}", "a: b # c", "", "True", "--x=${args}", "--lr=0.5");
        assertThat(sweep.plannedTrials()).isEqualTo(100);
        assertThat(sweep.label()).isEqualTo(".._x_trials: 1");
        assertThat(command(sweep).env()).containsEntry("WANDB_PROJECT", "$$HOME {{lr}}");
        assertListed("odd\\ntrials: 4 has no counterpart", "Was ${args} meant?", "only as a whole argument");
        assertThat(printed).doesNotContain("\u001b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        early_terminate: {type: hyperband, max_iter: 27, s: 2}     | min_step: 3, factor: 3 | runs past step 27
        early_terminate: {type: hyperband, max_iter: 5, s: 9}      | min_step: 1, factor: 3 | first rung is at step 1
        early_terminate: {min_iter: 3, eta: 1.5, strict: true}     | factor: 1.5            | early_terminate.strict is not used
        early_terminate: {type: envelope}                          | trials: 100            | no trial is pruned
        method: custom                                             | optimizer: bayesian    | custom has no counterpart
        metric: {name: loss, impute: best}                         | goal: minimize         | metric.impute has no counterpart
        metric: {name: accuracy}                                   | goal: maximize         | W&B would minimize it
        metric: {name: loss, goal: maximum}                        | goal: maximize         | W&B knows no such goal
        metric: {name: score}                                      | goal: minimize         | minimized, as in W&B
        metric: {name: acc.max, goal: maximize}                    | reduce: best           | the best value of acc counts
        controller: {type: local}                                  | metric: loss           | controller has no counterpart
        runcap: 5                                                  | trials: 100            | Was 'run_cap' meant?
        """)
    void listsWhatHasNoCounterpart(String key, String written, String listed) {
        importedWandb("program: train.py\n" + key + "\n" + SPACE);
        assertThat(writtenText()).contains(written);
        assertListed(listed);
    }

    @Test
    void aFileWithNoProgramTakesACommand() {
        assertThat(importedWandb(SPACE).objective()).isNull();
        assertThat(run(0, "check", output().toString())).contains("add objective: {command:");
        Sweep sweep = importedWandb(SPACE, "--metric", "reward", "--", "python3", "train.py", "--help");
        assertThat(command(sweep).words()).containsExactly("python3", "train.py", "--help");
        assertThat(sweep.goal()).isEqualTo(Goal.MAXIMIZE);
        assertThat(writtenText()).contains("must take them from wandb.config");
    }

    @Test
    void aFileAsPeopleSaveItGivesTheSameSweep() throws IOException {
        String json = """
                {"name": "résumé", "program": "train.py", "project": "digits", "method": "random", "run_cap": 12,
                \t"metric": {"name": "val/score", "goal": "maximize", "target": 0.99},
                \t"early_terminate": {"type": "hyperband", "min_iter": 2, "eta": 4},
                \t"parameters": {"lr": {"min": 1e-3, "max": 0.1}}}""";
        Sweep clean = importedWandb(WHOLE);
        for (byte[] saved : List.of(
                ("\ufeff" + WHOLE.replace("\n", " \r\n") + "\r\n\r\n").getBytes(StandardCharsets.UTF_8),
                WHOLE.getBytes(StandardCharsets.UTF_16),
                ("\ufeff" + WHOLE).getBytes(StandardCharsets.UTF_16LE),
                json.getBytes(StandardCharsets.UTF_8))) {
            assertThat(imported(Files.write(folder.resolve("saved"), saved)).document())
                    .isEqualTo(clean.document());
        }
        assertThat(refusal(Files.write(folder.resolve("saved"), WHOLE.getBytes(StandardCharsets.ISO_8859_1))))
                .contains("Save it as UTF-8");
    }

    @Test
    void refusesWhatIsNoSweepFile() throws IOException {
        assertThat(refusal(folder.resolve("none"))).contains("no such file");
        assertThat(refusal(folder)).contains("is a folder");
        assertThat(refusal(write("w", ""))).contains("is empty");
        assertThat(refusal(write("w", "a,b\n1,2\n"))).contains("Give a W&B sweep file");
        assertThat(refusal(write("w", "space: {x: [1]}"))).contains("of Blocktune already");
        assertThat(refusal(write("w", "method: grid\nparamters: {}"))).contains("Is 'paramters' a misspelling?");
        assertThat(refusal(write("w", "a: [\n" + SPACE))).contains("w:");
        assertThat(refusal(write("w", SPACE + "#".repeat(1 << 22)))).contains("over 4 MiB");
        assertThat(refusal(write("w", SPACE + "command: python train.py"))).contains("w:2: command", "Give a list");
        assertThat(refusal(write("w", SPACE + "command: ['${program}']"))).contains("Add program:");
        assertThat(refusal(write("w", SPACE), "--study", "a")).contains("--study picks an Optuna study");
        assertThat(refusal(write("w", "parameters: {' x': {value: 1}}"))).contains("not valid, so nothing was written");
        assertThat(refusal(Files.write(folder.resolve("w"), new byte[] {(byte) 0x80, 4, 0})))
                .contains("pickle");
    }

    @Test
    void neverOverwritesAFile() throws IOException {
        Path source = write("sweep.yaml", WHOLE);
        assertThat(run(2, "import", source.toString(), "-o", source.toString()))
                .contains("exists, and was left as it is");
        assertThat(source).hasContent(WHOLE);

        Files.createDirectory(folder.resolve("new-wandb"));
        Path mine = write("new-wandb/blocktune_wandb.py", "mine");
        assertThat(run(2, "import", source.toString(), "-o", folder + "/new.yaml"))
                .contains(mine + " exists");
        assertThat(mine).hasContent("mine");
        assertThat(folder.resolve("new.yaml")).doesNotExist();
        assertThat(mine.resolveSibling("sitecustomize.py")).doesNotExist();

        Path link = Files.createSymbolicLink(folder.resolve("link.yaml"), folder.resolve("elsewhere"));
        run(2, "import", source.toString(), "-o", link.toString());
        assertThat(folder.resolve("elsewhere")).doesNotExist();
    }

    @Test
    void aFileWithASecretIsItsOwnersAlone() throws IOException {
        importedWandb("command: [train, --api-key, k3y-0123456789, '${args}']\n" + SPACE);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(output())))
                .isEqualTo("rw-------");
        assertThat(printed).doesNotContain("k3y");
    }
}
