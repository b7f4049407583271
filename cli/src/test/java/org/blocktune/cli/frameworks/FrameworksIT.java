package org.blocktune.cli.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.blocktune.cli.Cli;
import org.blocktune.cli.ProcessCase;
import org.blocktune.model.Json;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Tunes five ordinary programs, with no wrapper. Each sweep has two trials on one block. The first learns, for 4 epochs.
 * The second has too small a learning rate and a million epochs, so it can end only by being pruned.
 */
@Tag("system")
class FrameworksIT extends ProcessCase {
    private static final Path PROGRAMS = Cli.ROOT.resolve("cli/src/test/resources/frameworks");
    private static final Map<String, String> ENV = Map.of(
            "PATH", Cli.ROOT.resolve(".env/bin") + ":" + System.getenv("PATH"),
            "CUDA_VISIBLE_DEVICES", "",
            "HF_HUB_OFFLINE", "1");
    private static final int PRUNED_AT = 2;

    /** A metric's value, and the step that it belongs to. */
    private record Report(double step, double value) {}

    @Test
    void argparseWithAConfigFileAndJsonLines() throws IOException {
        copy("argparse", "train.py", "base.yaml");
        write("""
                objective:
                  command: [python3, train.py, --config, "{config}", --hidden, "{hidden}", "{layer_norm}", "{bias}",
                            --clip, "{clip}", --epochs, "{epochs}", --seed, "{seed}", --output-dir, "{trial_dir}"]
                  config: base.yaml
                  read: ["{trial_dir}/metrics.jsonl", "{trial_dir}/results.json"]
                metric: val.loss
                record: [test.mae]
                space:
                  optim.lr:        {type: real, low: 1e-7, high: 0.1, log: true, default: 0.03}
                  data.batch_size: 16
                  hidden:          {type: choice, values: [[16], [16, 8]], default: [16, 8]}
                  layer_norm:      {type: flag, on: --layer-norm, default: true}
                  bias:            {type: flag, on: "", off: --no-bias, default: true}
                  clip:            {type: choice, values: [null, 0.5], default: null}
                derived: {epochs: "optim.lr < 1e-6 ? 1000000 : 4"}
                first: [{optim.lr: 1e-7, hidden: [16], layer_norm: false, bias: false, clip: 0.5}]
                """);
        JsonNode trials = tune("sweep.yaml");

        assertCurves(trials, logged("metrics.jsonl", "epoch"), "val.loss", 1);
        JsonNode results = Cli.json(trial(0).resolve("results.json"));
        assertThat(trials.at("/0/metrics/test.mae")).isEqualTo(results.at("/test/mae"));
        assertSettings(0, """
                {"hidden": [16, 8], "layer_norm": true, "bias": true, "clip": null, "epochs": 4, "seed": %s,
                 "optim": {"lr": 0.03, "momentum": 0.9, "nesterov": false}, "data": {"batch_size": 16}}
                """.formatted(trials.at("/0/seed")));
        assertSettings(1, """
                {"hidden": [16], "layer_norm": false, "bias": false, "clip": 0.5, "epochs": 1000000, "seed": %s,
                 "optim": {"lr": 1e-7, "momentum": 0.9, "nesterov": false}}
                """.formatted(trials.at("/1/seed")));

        String line = blocktune("best", "out", "--command").out();
        tracked(Cli.start(folder, ENV, List.of("sh", "-c", line))).exits(0);
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(file -> file.endsWith("results.json")).map(Cli::json))
                    .as("the results of the best trial, and of %s", line)
                    .containsExactly(results, results);
        }
    }

    @Test
    void theExampleOfHydraAndLightningsCsvLogger() throws IOException {
        JsonNode trials = tune(
                Cli.ROOT.resolve("examples/hydra/sweep.yaml").toString(),
                "derived={trainer.max_epochs: 'optimizer == \"sgd\" ? 1000000 : 4'}",
                "first=[{optimizer: sgd, optimizer.lr: 1e-4, optimizer.momentum: 0.5, model.widths: [64, 32],"
                        + " model.layer_norm: true, trainer.gradient_clip_val: 1.0}]");

        JsonNode logged = logged("logs/version_0/metrics.csv", "epoch");
        assertCurves(trials, logged, "val/loss", 0);
        assertRecorded(trials, logged, "val/acc");
        assertRecorded(trials, logged, "test/acc");
        assertThat(Files.readString(trial(0).resolve(".hydra/config.yaml")))
                .contains("AdamW", "lr: 0.01\n", "widths:\n  - 32\n", "gradient_clip_val: null")
                .contains("seed: " + trials.at("/0/seed"))
                .doesNotContain("momentum");
        assertThat(Files.readString(trial(1).resolve(".hydra/config.yaml")))
                .contains("SGD", "momentum: 0.5", "widths:\n  - 64\n  - 32\n", "layer_norm: true", "clip_val: 1.0");
    }

    @Test
    void lightningWithTensorBoardFromInit() throws IOException {
        copy("lightning", "train.py");
        blocktune(("init --metric val_loss python3 -u train.py --lr 0.02 --latent_dim=8 --tied --max_epochs 4 --seed 7"
                        + " --default_root_dir logs")
                .split(" "));
        write(Files.readString(folder.resolve("sweep.yaml"))
                .replace("--max_epochs, \"4\"", "--max_epochs, \"{epochs}\""));
        JsonNode trials = tune(
                "sweep.yaml",
                "objective.read='{trial_dir}/lightning_logs/version_*/events.out.tfevents.*'",
                "record=[test_loss]",
                "derived={epochs: 'tied ? 4 : 1000000'}",
                "first=[{lr: 0.002, latent_dim: 2, tied: false}]");

        JsonNode logged = logged("lightning_logs/version_0/events.*", "epoch");
        assertCurves(trials, logged, "val_loss", 0);
        assertRecorded(trials, logged, "test_loss");
        assertThat(Files.readAllLines(trial(0).resolve("lightning_logs/version_0/hparams.yaml")))
                .containsExactlyInAnyOrder("latent_dim: 8", "lr: 0.02", "tied: true");
        assertThat(Files.readAllLines(trial(1).resolve("lightning_logs/version_0/hparams.yaml")))
                .containsExactlyInAnyOrder("latent_dim: 2", "lr: 0.002", "tied: false");
    }

    @Test
    void huggingFacesTrainer() throws IOException {
        copy("trainer", "train.py");
        write("""
                objective:
                  command: [python3, train.py, "{args}", --do_train, --do_predict, --eval_strategy, epoch,
                            --save_strategy, epoch, --save_total_limit, "1", --report_to, tensorboard,
                            --output_dir, "{trial_dir}"]
                  read: ["{trial_dir}/runs/*/events.out.tfevents.*", "{trial_dir}/test_results.json"]
                metric: eval/loss
                record: [test_loss]
                space:
                  learning_rate:       {type: real, low: 1e-7, high: 0.1, log: true, default: 0.01}
                  hidden_size:         {type: int, low: 8, high: 32, step: 4, default: 16}
                  num_attention_heads: {type: choice, values: [2, 3, 4], default: 2}
                  per_device_train_batch_size: 16
                derived: {num_train_epochs: "learning_rate < 1e-6 ? 1000000 : 4"}
                constraints: [hidden_size % num_attention_heads == 0]
                first: [{learning_rate: 1e-7, hidden_size: 12, num_attention_heads: 3}]
                """);
        JsonNode trials = tune("sweep.yaml");

        assertCurves(trials, logged("runs/*/events.*", "train/epoch"), "eval/loss", 1);
        assertThat(reports(trials.at("/0/steps")))
                .isEqualTo(Cli.json(trial(0).resolve("trainer_state.json"))
                        .get("log_history")
                        .valueStream()
                        .filter(entry -> entry.has("eval_loss"))
                        .map(entry -> new Report(
                                entry.get("epoch").asDouble(),
                                entry.get("eval_loss").asDouble()))
                        .toList());
        assertThat(trials.at("/0/metrics/test_loss"))
                .isEqualTo(Cli.json(trial(0).resolve("all_results.json")).get("test_loss"));
    }

    @Test
    void kerasWithAJsonConfigAndTheMeanOfTheLastEpochs() throws IOException {
        copy("keras", "train.py", "settings.json");
        write("""
                objective:
                  command: [python3, train.py, "{config}", --out, "{trial_dir}"]
                  env: {KERAS_BACKEND: torch}
                  config: settings.json
                  read: "{trial_dir}/history.csv"
                  reduce: {mean_of_last: 2}
                metric: val_loss
                record: [val_accuracy]
                space:
                  adam.learning_rate: {type: real, low: 1e-7, high: 0.1, log: true, default: 0.02}
                  adam.clipnorm:      {type: choice, values: [null, 1.0], default: null}
                  units:              {type: choice, values: [[16], [16, 8]], default: [16, 8]}
                derived: {epochs: "adam.learning_rate < 1e-6 ? 1000000 : 4"}
                first: [{adam.learning_rate: 1e-7}]
                """);
        JsonNode trials = tune("sweep.yaml");

        JsonNode logged = logged("history.csv", "epoch");
        List<Report> curve = reports(logged.at("/0/val_loss"));
        assertThat(reports(trials.at("/0/steps"))).hasSize(4).isEqualTo(curve);
        // The mean is Blocktune's own, and has 16 digits.
        assertThat(trials.at("/0/value").asDouble())
                .isCloseTo((curve.get(2).value() + curve.get(3).value()) / 2, within(1e-15));
        assertThat(reports(trials.at("/1/steps")))
                .isEqualTo(reports(logged.at("/1/val_loss")).subList(0, PRUNED_AT + 1));
        assertRecorded(trials, logged, "val_accuracy");
    }

    /** Runs the two trials, with more settings, and returns them from the history. */
    private JsonNode tune(String file, String... settings) {
        Stream<String> all = Stream.concat(
                Stream.of(
                        "label=tuned",
                        "trials=2",
                        "gpus_per_rank=0",
                        "pruning={type: median, min_trials: 1, min_step: " + PRUNED_AT + "}"),
                Stream.of(settings));
        Cli run = blocktune(
                Stream.concat(Stream.of("run", file, "--out", "out"), all.flatMap(one -> Stream.of("--set", one)))
                        .toArray(String[]::new));
        JsonNode trials = Cli.json(folder.resolve("out/coordinator-tuned.json")).get("trials");
        assertThat(trials.findValuesAsText("state")).as(run.output()).containsExactly("complete", "pruned");
        run.leavesNoProcess();
        return trials;
    }

    /** Every step and value is the framework's own, to the last digit. */
    private static void assertCurves(JsonNode trials, JsonNode logged, String metric, int firstEpoch) {
        List<Report> complete = reports(logged.get(0).get(metric));
        List<Report> pruned = reports(logged.get(1).get(metric)).subList(0, PRUNED_AT - firstEpoch + 1);
        assertThat(reports(trials.at("/0/steps"))).hasSize(4).isEqualTo(complete);
        assertThat(report(trials.get(0))).isEqualTo(complete.get(3));
        assertThat(reports(trials.at("/1/steps"))).isEqualTo(pruned);
        assertThat(report(trials.get(1))).isEqualTo(pruned.get(pruned.size() - 1));
    }

    private static void assertRecorded(JsonNode trials, JsonNode logged, String metric) {
        List<Report> values = reports(logged.get(0).get(metric));
        assertThat(trials.at("/0/metrics").path(metric).asDouble(Double.NaN))
                .as(metric)
                .isEqualTo(values.get(values.size() - 1).value());
    }

    /** What the argparse program says that it was given. */
    private void assertSettings(int trial, String expected) throws IOException {
        JsonNode given = Cli.json(trial(trial).resolve("settings.json"));
        assertThat(given.properties())
                .containsAll(Json.MAPPER.readTree(expected).properties());
    }

    /** For each trial, the curves that its framework logged, by name. */
    private JsonNode logged(String glob, String stepName) throws IOException {
        String reader = PROGRAMS.resolve("logged.py").toString();
        List<String> command =
                List.of(Cli.ROOT + "/.env/bin/python3", reader, glob, stepName, "" + trial(0), "" + trial(1));
        return Json.MAPPER.readTree(
                tracked(Cli.start(folder, ENV, command)).exits(0).out());
    }

    private static List<Report> reports(JsonNode list) {
        return list.valueStream().map(FrameworksIT::report).toList();
    }

    private static Report report(JsonNode entry) {
        return new Report(entry.get("step").asDouble(), entry.get("value").asDouble());
    }

    private Cli blocktune(String... arguments) {
        return tracked(Cli.blocktune(folder, ENV, arguments)).exits(0);
    }

    private Path trial(int id) {
        return folder.resolve("out/trials/" + id);
    }

    private void copy(String program, String... files) throws IOException {
        for (String file : files) {
            Files.copy(PROGRAMS.resolve(program).resolve(file), folder.resolve(file));
        }
    }

    private void write(String sweep) throws IOException {
        Files.writeString(folder.resolve("sweep.yaml"), sweep);
    }
}
