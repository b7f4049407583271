package org.blocktune.cli.defaults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code objective.config}, from the sweep file to {@code best --command}. */
@Tag("slow")
class ConfigFileIT extends UserFolder {
    private static final String BASE =
            "{\"optim\": {\"lr\": 9, \"warmup\": 0}, \"units\": [], \"api_key\": \"k3y-of-the-user\"}";

    @Test
    void trialsGetTheirValuesAndTheBestCanBeRepeated() throws IOException {
        write("base.json", BASE);
        write("train.py", """
                import json, sys
                config = json.load(open(sys.argv[1]))
                assert config["optim"]["lr"] != 3, config
                print(f"loss={config['optim']['lr'] + config['optim']['warmup'] + sum(config['units']) + len(sys.argv[2:])}")
                """);
        sweep(
                "command: [python3, train.py, \"{config}\", \"{amp}\"], config: base.json",
                "space: {optim.lr: [2, 1, 3], units: {value: [100, 200]}, steps: 100, amp: {type: flag, value: true}}",
                "derived: {optim.warmup: round(steps / 10)}",
                "block_size: 2");
        run().exits(0);
        assertThat(column("/value")).startsWith("313.0", "312.0");
        assertThat(column("/error").get(2)).contains("'api_key': '***'");

        write("base.json", BASE.replace("[]", "[], \"more\": 1"));
        repeatsTheBest();
        Files.delete(folder.resolve("runs/s/trials/1/blocktune-config/base.json"));
        assertThat(blocktune("best", "runs/s", "--command").exits(2).err()).contains("copy of base.json is gone");
        write("base.json", BASE);
        env.put("API_KEY", "other");
        repeatsTheBest();
    }

    private void repeatsTheBest() {
        String line = blocktune("best", "runs/s", "--command").exits(0).out();
        assertThat(line).doesNotContain("k3y");
        assertThat(start("sh", "-c", line).exits(0).out()).contains("loss=312");
    }
}
