package org.blocktune.report.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.blocktune.report.FakeSweep;
import org.blocktune.report.SweepView;
import org.blocktune.storage.OpenedSweep;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DashboardTest {
    private static final UnaryOperator<String> NO_SECRETS = UnaryOperator.identity();

    @TempDir
    private Path folder;

    private final FakeSweep sweep = FakeSweep.cube().random(3, p -> p.real("x"));
    private Path file;
    private Dashboard dashboard;
    private String token;

    @BeforeEach
    void start() throws IOException {
        file = sweep.write(folder);
        dashboard = Dashboard.start(
                file, path -> SweepView.of(OpenedSweep.of(path), trial -> Optional.empty()), view -> NO_SECRETS, 0);
        token = URI.create(dashboard.address()).getQuery();
    }

    @AfterEach
    void stop() {
        dashboard.close();
    }

    /** On a bare socket, because the JDK's client will not send a Host of our choice. */
    private String send(String request, String headers) throws IOException {
        try (Socket socket = new Socket("127.0.0.1", dashboard.port())) {
            socket.getOutputStream()
                    .write((request + " HTTP/1.1\r\n" + headers + "Connection: close\r\n\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private String get(String target) throws IOException {
        return send("GET " + target, "Host: localhost:9\r\n");
    }

    @Test
    void everyRouteNeedsTheToken() throws IOException {
        assertThat(dashboard.address()).matches("http://127\\.0\\.0\\.1:\\d+/\\?token=\\p{XDigit}{32}");
        for (String route : new String[] {"/?", "/data?", "/log?trial=0&"}) {
            assertThat(get(route + token)).startsWith("HTTP/1.1 200");
            assertThat(get(route)).startsWith("HTTP/1.1 403");
            assertThat(get(route + "token=")).startsWith("HTTP/1.1 403");
            assertThat(get(route + token.substring(0, token.length() - 1))).startsWith("HTTP/1.1 403");
        }
    }

    @Test
    void anotherHostIsRefusedEvenWithTheToken() throws IOException {
        for (String host : new String[] {"", "Host: site.example\r\n", "Host: localhost.site.example:80\r\n"}) {
            assertThat(send("GET /data?" + token, host)).startsWith("HTTP/1.1 403");
        }
    }

    @Test
    void itIsReadOnlyAndServesNoFileByName() throws IOException {
        assertThat(send("DELETE /data?" + token, "Host: localhost\r\n")).startsWith("HTTP/1.1 405");
        assertThat(get("/" + file.getFileName() + "?" + token)).startsWith("HTTP/1.1 404");
        assertThat(get("/log?trial=../..&" + token)).startsWith("HTTP/1.1 400");
        assertThat(get("/log?trial=0&rank=../x&" + token)).startsWith("HTTP/1.1 400");
    }

    @Test
    void dataIsSentAgainOnlyOnceItHasChanged() throws IOException {
        String tag = get("/data?" + token).replaceFirst("(?si).*?etag: (\\S+).*", "$1");
        String headers = "Host: localhost\r\nIf-None-Match: " + tag + "\r\n";
        assertThat(send("GET /data?" + token, headers)).startsWith("HTTP/1.1 304");
        sweep.random(1, p -> -777).write(folder);
        await().atMost(Duration.ofMinutes(4))
                .until(() -> send("GET /data?" + token, headers).contains("\"value\":-777"));
        Files.delete(file);
        await().atMost(Duration.ofMinutes(4)).until(() -> get("/data?" + token).startsWith("HTTP/1.1 503"));
    }

    @Test
    void aLogIsCutToItsEndAndCleaned() throws IOException {
        Path trial = Files.createDirectories(folder.resolve("trials/7"));
        Files.writeString(trial.resolve("rank-0.log"), "10%\r50%\r100%\r\n\033[32mdone\033[0m\n");
        Files.writeString(trial.resolve("rank-1.log"), "a".repeat(LogTail.MOST_BYTES) + "end");
        assertThat(LogTail.read(folder, 7, -1, NO_SECRETS).text()).isEqualTo("100%\ndone\n");
        LogTail tail = LogTail.read(folder, 7, 1, NO_SECRETS);
        assertThat(tail.ranks()).containsExactly(0, 1);
        assertThat(tail.skipped()).isEqualTo(3);
        assertThat(tail.text()).endsWith("aend");
    }

    @Test
    void noLinkLeadsOutOfTheSweep() throws IOException {
        Path outside = Files.createDirectory(folder.resolve("outside"));
        Path secret = Files.writeString(outside.resolve("rank-0.log"), "secret");
        Path run = folder.resolve("run");
        Files.createSymbolicLink(
                Files.createDirectories(run.resolve("trials/0")).resolve("rank-0.log"), secret);
        Files.createSymbolicLink(run.resolve("trials/1"), outside);
        assertThat(LogTail.read(run, 0, 0, NO_SECRETS).text()).isEmpty();
        assertThat(LogTail.read(run, 1, 0, NO_SECRETS).text()).isEmpty();
    }
}
