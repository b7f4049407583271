package org.blocktune.cli.importing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.blocktune.cli.Cli;
import org.blocktune.cli.ProcessCase;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Imports from real Optuna and for real wandb, and runs the sweeps. */
@Tag("system")
class ImportIT extends ProcessCase {
    private static final Path SCRIPTS = Cli.ROOT.resolve("cli/src/test/resources/import");
    private static final String PYTHON = Cli.ROOT.resolve(".env/bin/python3").toString();

    @Test
    void aSweepGoesOnFromTheResultsOfAStudy() throws IOException {
        copy("optuna_study.py", "train.py");
        double studysBest = 0;
        for (String storage : List.of("study.db", "study.log")) {
            studysBest =
                    Double.parseDouble(start(PYTHON, "optuna_study.py", storage).out());
            String file = storage.replace('.', '-') + ".yaml";
            assertThat(start(Cli.LAUNCHER, "import", storage, "-o", file, "--metric", "loss", "--", PYTHON, "train.py")
                            .out())
                    .contains("40 results")
                    .doesNotContain("Not imported");
        }
        assertThat(folder.resolve("study-db-optuna.json"))
                .hasSameTextualContentAs(folder.resolve("study-log-optuna.json"));

        assertThat(start(Cli.LAUNCHER, "run", "study-db.yaml", "--trials", "5", "--out", "warm")
                        .output())
                .contains("Warm start: 40 results");
        start(Cli.LAUNCHER, "run", "study-db.yaml", "--trials", "5", "--out", "cold", "--set", "warm_start=");
        double warm = Cli.json(folder.resolve("warm/coordinator-net.json"))
                .at("/best/value")
                .asDouble(Double.NaN);
        double cold = Cli.json(folder.resolve("cold/coordinator-net.json"))
                .at("/best/value")
                .asDouble(Double.NaN);
        System.out.printf("study %s, five more trials %s, five without its results %s%n", studysBest, warm, cold);
        assertThat(warm).isLessThan(studysBest).isLessThan(cold / 10);
    }

    @Test
    void aWandbScriptGetsItsValuesFromTheConfigAndIsPrunedByWhatItLogs() throws IOException {
        copy("wandb_config.py");
        List<JsonNode> trials = runWandbSweep("""
                program: wandb_config.py
                command: ["${env}", "${interpreter}", "${program}"]
                method: grid
                metric: {name: val.loss, goal: minimize}
                early_terminate: {type: hyperband, min_iter: 1, eta: 2}
                parameters:
                  scale: {values: [2, 1, 3]}
                  optim: {parameters: {lr: {value: 1e-7}}}
                """, "--set", "record=[test_loss]");
        assertThat(trials.stream().map(trial -> trial.path("state").asText()))
                .containsExactly("complete", "complete", "pruned");
        assertThat(trials.get(0).path("value").asDouble()).isEqualTo(2 * 1e-7 / 5);
        assertThat(trials.get(1).path("value").asDouble()).isEqualTo(1e-7 / 5);
        assertThat(trials.get(1).path("steps").findValuesAsText("step"))
                .map(Double::valueOf)
                .containsExactly(1.0, 2.0, 3.0);
        assertThat(trials.get(1).at("/metrics/test_loss").asDouble()).isEqualTo(1.0 / 7);
    }

    @Test
    void aWandbScriptGetsTheArgumentsOfEveryMacro() throws IOException {
        copy("wandb_arguments.py");
        List<String> macros = List.of(
                "args",
                "args_no_hyphens",
                "args_no_boolean_flags",
                "args_no_equals",
                "args_json",
                "args_json_file",
                "args_append_hydra",
                "args_override_hydra");
        List<JsonNode> trials =
                runWandbSweep("""
                command: [python, wandb_arguments.py, "%s", "<${envvar:DATA}>", "${%s}"]
                method: grid
                parameters:
                  amp: {values: [true, false]}
                  lr: {value: 0.25}
                  norm: {value: null}
                  text: {value: "it's \\"a, b\\" {lr} $HOME"}
                  units: {value: [64, [true, null, "no"]]}
                  model.name: {value: {kind: mlp, width: 1e-5}}
                  optim: {parameters: {name: {value: sgd}, decay: {parameters: {on: {value: off}}}}}
                """.formatted(String.join(",", macros), String.join("}\", \"${", macros)));
        assertThat(trials.stream().map(trial -> trial.path("state").asText())).containsExactly("complete", "complete");
        assertThat(Files.readString(folder.resolve("runs/sweep/trials/1/rank-0.log")))
                .contains("""
                config {"amp": false, "lr": 0.25, "model.name": {"kind": "mlp", "width": 1e-05}, "norm": null, \
                "optim": {"decay": {"on": false}, "name": "sgd"}, "text": "it's \\"a, b\\" {lr} $HOME", \
                "units": [64, [true, null, "no"]]} </my data>""");
    }

    /** Runs it in a network namespace that has only loopback, so wandb can reach nothing. */
    private List<JsonNode> runWandbSweep(String yaml, String... flags) throws IOException {
        Files.writeString(folder.resolve("wandb.yaml"), yaml);
        Map<String, String> env = Map.of(
                "PATH",
                Cli.ROOT.resolve(".wandb-env/bin") + ":" + System.getenv("PATH"),
                "HOME",
                folder.toString(),
                "DATA",
                "/my data",
                "WANDB_ERROR_REPORTING",
                "false");
        tracked(Cli.blocktune(folder, env, "import", "wandb.yaml")).exits(0);
        Stream<String> run = Stream.of(
                "unshare",
                "-n",
                "sh",
                "-c",
                "ip link set lo up && exec \"$@\"",
                "sh",
                Cli.LAUNCHER,
                "run",
                "sweep.yaml");
        tracked(Cli.start(folder, env, Stream.concat(run, Stream.of(flags)).toList()))
                .exits(0)
                .leavesNoProcess();
        return Cli.json(folder.resolve("runs/sweep/coordinator-sweep.json"))
                .path("trials")
                .valueStream()
                .toList();
    }

    private Cli start(String... command) {
        return tracked(Cli.start(folder, Map.of(), List.of(command))).exits(0);
    }

    private void copy(String... names) throws IOException {
        for (String name : names) {
            Files.copy(SCRIPTS.resolve(name), folder.resolve(name));
        }
    }
}
