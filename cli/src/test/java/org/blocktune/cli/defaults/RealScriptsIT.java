package org.blocktune.cli.defaults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.blocktune.cli.Cli;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real PyTorch, tqdm and argparse, under mpirun and with pruning, against the records that the script keeps itself. */
@Tag("system")
class RealScriptsIT extends UserFolder {
    private static final Path SCRIPT = Cli.ROOT.resolve("cli/src/test/fixtures/scripts/classify.py");

    @ParameterizedTest
    @CsvSource({"lines,Loss", "lines,Accuracy", "bar,loss"})
    void theWinnerAndEveryValueAreThoseOfTheScriptsOwnRecords(String style, String metric) throws IOException {
        sweep(
                "command: ['%s', '%s', \"{args}\", --style, %s, --output_dir, \"{trial_dir}\"]"
                        .formatted(Cli.ROOT.resolve(".env/bin/python3"), SCRIPT, style),
                "space: {lr: [0.05, 1.0, 0.002, 0.3], squares: [false, true]}",
                "metric: " + metric,
                "pruning: {type: asha, factor: 2}",
                "gpus_per_rank: 0");
        try (Cli cli = Cli.mpirun(folder, 3, "run", "s.yaml")) {
            cli.exits(0);
        }

        Map<Integer, Double> finals = new TreeMap<>();
        for (JsonNode trial : history().get("trials")) {
            JsonNode record = Cli.json(folder.resolve("runs/s/trials/" + trial.get("id") + "/record.json"));
            assertThat(trial.at("/params/lr")).isEqualTo(record.get("lr"));
            assertThat(trial.at("/params/squares")).isEqualTo(record.get("squares"));
            List<Double> curve = record.get("curve")
                    .valueStream()
                    .map(epoch -> epoch.get(metric).asDouble())
                    .toList();
            int epochs = trial.get("step").asInt();
            assertThat(trial.get("steps").findValues("value"))
                    .map(JsonNode::asDouble)
                    .isEqualTo(curve.subList(0, epochs));
            assertThat(trial.get("value").asDouble()).isEqualTo(curve.get(epochs - 1));
            if (curve.size() == 6) {
                finals.put(trial.get("id").asInt(), curve.get(5));
            }
        }
        double best = metric.equals("Accuracy") ? Collections.max(finals.values()) : Collections.min(finals.values());
        assertThat(history().at("/best/value").asDouble())
                .isEqualTo(best)
                .isEqualTo(finals.get(history().at("/best/trial").asInt()));
        assertThat(history().at("/best/params/squares").asBoolean()).isTrue();
        assertThat(column("/state")).contains("pruned").doesNotContain("failed");
    }
}
