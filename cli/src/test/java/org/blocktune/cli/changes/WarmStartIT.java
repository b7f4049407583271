package org.blocktune.cli.changes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

/** A warm start is used in the sense that it has, or refused. */
class WarmStartIT extends ProjectCase {
    private static final String SPACE =
            "space: {x: {type: int, low: 1, high: 4}, y: {type: real, low: 100, high: 200}}";
    private static final String OBJECTIVE = "objective: {command: [sh, t.sh, '{x}', '{y}']}";

    private String check(int status, String... settings) throws IOException {
        write("new.yaml", OBJECTIVE, SPACE, String.join("\n", settings));
        return inspect(status, "check", "new.yaml");
    }

    @Test
    void aHistoryOfAnotherMetricCountsByWhatItRecordedOrWhereTheUserInsists() throws IOException {
        write("t.sh", "echo loss=$1 f1=0.$1");
        write("s.yaml", OBJECTIVE, SPACE, "optimizer: random", "trials: 3");
        run().exits(0);
        String old = "runs/s/coordinator-s.json";

        assertThat(check(0, "metric: f1", "warm_start: " + old)).contains("3 results in", "are used");
        assertThat(check(2, "metric: acc", "warm_start: " + old))
                .contains("minimize loss", "maximize acc", "metric: loss}");
        assertThat(check(0, "metric: acc", "warm_start: [{file: " + old + ", metric: loss}]"))
                .contains("3 results in");
        assertThat(check(0, "optimizer: sobol", "warm_start: " + old)).contains("is not used, since sobol");
    }

    @Test
    void aNewSweepThatCanUseNoResultIsRefused() throws IOException {
        write("t.sh", "echo loss=$1");
        write("swapped.json", "{\"tell\": [{\"X\": [[150, 1], [160, 2]], \"Y\": [1, 2]}]}");
        write("quoted.json", "{\"tell\": [{\"X\": [[1, 150], [2, 160], [900, 170]], \"Y\": [\"1.5\", 2, 3]}]}");
        assertThat(check(2, "warm_start: swapped.json")).contains("none of the 2 results", "order of its columns");
        assertThat(check(0, "warm_start: [swapped.json, quoted.json]"))
                .contains("0 of the 2 results", "2 of the 3 results");

        write("s.yaml", OBJECTIVE, SPACE, "trials: 1", "warm_start: swapped.json");
        assertThat(run().exits(2).err()).contains("none of the 2 results");
        assertThat(run("--set", "warm_start=quoted.json").exits(0).out()).contains("2 of the 3 results");
    }
}
