package org.blocktune.report.page;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.blocktune.model.Json;
import org.blocktune.model.attempt.Step;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.report.FakeSweep;
import org.junit.jupiter.api.Test;

class PageTest {
    private static JsonNode data(FakeSweep sweep) throws IOException {
        return Json.MAPPER.readTree(PageData.json(sweep.view(), 0));
    }

    @Test
    void fourObjectivesAndTenThousandResultsTakeUnderTenMegabytes() {
        FakeSweep sweep = new FakeSweep(IntStream.range(0, 10)
                        .mapToObj(i -> Parameter.real("p" + i, 0, 1))
                        .toList())
                .objective("latency", Goal.MINIMIZE)
                .objective("memory", Goal.MINIMIZE)
                .objective("throughput", Goal.MAXIMIZE)
                .constraint("size <= 0.5", "size")
                .measured(
                        10_000,
                        p -> Map.of(
                                "loss", p.real("p0"),
                                "latency", p.real("p1"),
                                "memory", p.real("p2"),
                                "throughput", p.real("p0") + p.real("p1") + p.real("p2") - p.real("p3") / 10,
                                "size", p.real("p4")),
                        IntStream.rangeClosed(1, 100)
                                .mapToObj(step -> new Step(step, 1 / (step + Math.PI)))
                                .toArray(Step[]::new));

        String page = Page.report(sweep.view(), 0);

        assertThat(page.contains("\"id\":9999,")).as("it has the last trial").isTrue();
        assertThat(page.getBytes(StandardCharsets.UTF_8).length).isLessThan(10_000_000);
    }

    @Test
    void eachObjectiveAndConstrainedMetricHasItsOwnImportance() throws IOException {
        JsonNode importances = data(FakeSweep.cube()
                        .objective("ms", Goal.MINIMIZE)
                        .constraint("size <= 0.5", "size")
                        .measured(
                                60,
                                p -> Map.of(
                                        "loss",
                                        p.real("x"),
                                        "ms",
                                        p.real("y"),
                                        "size",
                                        p.real("z"),
                                        "other",
                                        p.real("x"))))
                .get("importances");

        assertThat(importances)
                .extracting(each -> each.get("metric").asText() + ": "
                        + each.at("/shares/0/name").asText())
                .containsExactly("loss: x", "ms: y", "size: z");
    }

    @Test
    void anObjectiveIsKeptHoweverManyMetricsCameBeforeIt() throws IOException {
        Map<String, Double> metrics = new LinkedHashMap<>(Map.of("loss", 1.0));
        IntStream.range(0, 30).forEach(i -> metrics.put("m" + i, (double) i));

        JsonNode data = data(FakeSweep.cube().objective("m29", Goal.MAXIMIZE).measured(1, p -> metrics));

        assertThat(data.get("metrics")).hasSize(20);
        assertThat(data.at("/metrics/0").asText()).isEqualTo("m29");
        assertThat(data.at("/trials/0/metrics/0").asDouble()).isEqualTo(29);
    }
}
