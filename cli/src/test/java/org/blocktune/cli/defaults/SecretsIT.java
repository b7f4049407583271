package org.blocktune.cli.defaults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.blocktune.cli.Cli;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A secret stays in the sweep file, and in the log of a trial that prints it. */
@Tag("slow")
class SecretsIT extends UserFolder {
    private static final String SCRIPT = """
            echo "$HF_TOKEN $3" | sha256sum >>used
            [ "$1" != 2 ] || { echo "401: $HF_TOKEN and $3 were refused" >&2; exit 1; }
            echo loss=$1
            """;

    private final List<Cli> commands = new ArrayList<>();

    private void sweepWith(String suffix) throws IOException {
        write("train.sh", SCRIPT);
        sweep(
                "command: [sh, train.sh, \"{x}\", --api-key, hush-key-%s], env: {HF_TOKEN: hush-token-%1$s}"
                        .formatted(suffix),
                upTo(9),
                "trials: 3");
        Files.setPosixFilePermissions(folder.resolve("s.yaml"), PosixFilePermissions.fromString("rw-------"));
    }

    private Cli seen(int status, String words) {
        commands.add(blocktune(words.split(" ")).exits(status));
        return commands.get(commands.size() - 1);
    }

    private void assertLastTrialUsed(String secrets) throws IOException {
        assertThat(read("used"))
                .endsWith(start("sh", "-c", "echo \"$0\" | sha256sum", secrets)
                        .exits(0)
                        .out());
    }

    @Test
    void noCommandPrintsOrStoresIt() throws IOException, InterruptedException {
        sweepWith("one");
        seen(0, "check s.yaml");
        seen(0, "run s.yaml --ranks 2");
        assertLastTrialUsed("hush-token-one hush-key-one");
        for (String words : List.of(
                "status",
                "status --json",
                "best",
                "best --json",
                "best --command",
                "trials",
                "trials --json",
                "trials --csv",
                "report")) {
            seen(0, words + " runs/s");
        }
        seen(2, "check s.yaml --log runs/s/trials/1/rank-0.log");
        seen(2, "run s.yaml --set objective.command=[sh,train.sh,other,--api-key,hush-key-one]");
        seen(2, "run s.yaml --api-key hush-key-one");

        assertThat(column("/error").get(1)).contains("401: *** and *** were refused");
        assertThat(dashboard("data")).contains("were refused").doesNotContain("hush");
        assertThat(dashboard("log")).contains("were refused").doesNotContain("hush");
        assertThat(commands).allSatisfy(command -> assertThat(command.output()).doesNotContain("hush"));
        assertThat(filesWith("hush")).containsExactlyInAnyOrder("s.yaml", "runs/s/trials/1/rank-0.log");
        for (String name : List.of(
                "journal.jsonl",
                "coordinator-s.json",
                "coordinator-s.snapshot",
                "coordinator.log",
                "report.html",
                "trials/1/rank-0.log")) {
            assertThat(Files.getPosixFilePermissions(folder.resolve("runs/s").resolve(name)))
                    .as(name)
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
    }

    @Test
    void itMayChangeAndAResumeFindsItInTheFileOrTheEnvironment() throws IOException {
        sweepWith("one");
        seen(0, "run s.yaml --trials 1");
        sweepWith("two");
        seen(0, "run s.yaml");
        assertLastTrialUsed("hush-token-two hush-key-two");
        sweepWith("three");
        seen(0, "resume runs/s --trials 4");
        assertLastTrialUsed("hush-token-three hush-key-three");

        Files.delete(folder.resolve("s.yaml"));
        assertThat(seen(2, "resume runs/s --trials 5").err()).contains("API_KEY", "HF_TOKEN", "s.yaml");
        env.putAll(Map.of("HF_TOKEN", "hush-token-four", "API_KEY", "hush-key-four"));
        seen(0, "resume runs/s --trials 5");
        assertLastTrialUsed("hush-token-four hush-key-four");

        env.put("API_KEY", "hush-key-five");
        start("sh", "-c", seen(0, "best runs/s --command").out()).exits(0);
        assertLastTrialUsed("hush-token-four hush-key-five");
        assertThat(commands).allSatisfy(command -> assertThat(command.output()).doesNotContain("hush"));
        assertThat(filesWith("hush")).containsExactly("runs/s/trials/1/rank-0.log");
    }

    @Test
    void anErrorInTheSweepFileDoesNotQuoteIt() throws IOException {
        sweep("command: 'sh train.sh --api-key hush-key-one {x} | tee log'");
        assertThat(refusal()).contains("[bash, -c,").doesNotContain("hush");
        sweep("command: [echo, \"{args}\"]", "space: {api_key: [hush-key-one]}");
        assertThat(refusal()).contains("objective.env").doesNotContain("hush");
    }

    @Test
    void initKeepsAFileWithOnePrivate() throws IOException {
        assertThat(blocktune("init", "echo", "--api-key", "hush-key-one")
                        .exits(0)
                        .output())
                .doesNotContain("hush");
        assertThat(Files.getPosixFilePermissions(folder.resolve("sweep.yaml")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    private String dashboard(String route) throws IOException, InterruptedException {
        Cli server = blocktune("dashboard", "runs/s");
        server.runsUntil(() -> server.out().contains("Ctrl-C"));
        String address = server.out().split("\\s")[1].replace("/?", "/" + route + "?trial=1&");
        String body = HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .build()
                .send(HttpRequest.newBuilder(URI.create(address)).build(), HttpResponse.BodyHandlers.ofString())
                .body();
        server.kill();
        return body;
    }
}
