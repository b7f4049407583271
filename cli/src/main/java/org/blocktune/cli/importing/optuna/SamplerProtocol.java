package org.blocktune.cli.importing.optuna;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.blocktune.cli.importing.optuna.SamplerSearch.ReportedTrial;
import org.blocktune.model.BadInputException;
import org.blocktune.model.Json;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Reports;
import org.jspecify.annotations.Nullable;

/**
 * Serves the Python package's {@code blocktune.optuna.Sampler}: one line of JSON for each, until the input ends. It is
 * internal, since both sides come in one release. {@code ask-tell} cannot serve a study, whose space is not known in
 * advance, and whose trials may run at points that nobody suggested.
 *
 * <p>A request has {@code number}, the trial that needs values; {@code trials}, those that have changed; and {@code
 * begin}, with {@code goals} and {@code seed}, if it is the first of its study. The answer has {@code values} or {@code
 * error}.
 */
public final class SamplerProtocol {
    public static final String COMMAND = "optuna-sampler";

    private @Nullable SamplerSearch search;

    private SamplerProtocol() {}

    public static void serve() {
        SamplerProtocol protocol = new SamplerProtocol();
        try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                System.out.println(Json.MAPPER.writeValueAsString(protocol.answer(Study.JSON.readTree(line))));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Map<String, Object> answer(JsonNode request) {
        JsonNode begin = request.path("begin");
        if (begin.isObject()) {
            search = new SamplerSearch(
                    begin.path("goals")
                            .valueStream()
                            .map(goal -> Goal.valueOf(goal.asText()))
                            .toList(),
                    begin.path("seed").asLong());
        }
        try {
            return Map.of(
                    "values",
                    Objects.requireNonNull(search)
                            .suggest(
                                    request.path("number").asLong(),
                                    request.path("trials")
                                            .valueStream()
                                            .map(SamplerProtocol::trial)
                                            .toList()));
        } catch (BadInputException | IllegalArgumentException e) {
            return Map.of("error", String.valueOf(e.getMessage()));
        }
    }

    private static ReportedTrial trial(JsonNode json) {
        Study.Trial trial = new Study.Trial(
                json.path("number").asLong(),
                Study.State.valueOf(json.path("state").asText()));
        json.path("params").forEachEntry((name, param) -> {
            Distribution distribution =
                    Distribution.parse(param.path("distribution").asText());
            trial.params.put(
                    name,
                    new Study.Suggestion(
                            distribution,
                            distribution.value(param.path("stored").asDouble())));
        });
        json.path("values").forEach(value -> trial.values.add(value.asDouble()));
        SortedMap<Double, Double> steps = new TreeMap<>();
        json.path("steps").forEachEntry((step, value) -> steps.put(Double.valueOf(step), value.asDouble()));
        return new ReportedTrial(
                trial,
                new Reports(
                        steps.keySet().stream().mapToDouble(Double::doubleValue).toArray(),
                        steps.values().stream().mapToDouble(Double::doubleValue).toArray()),
                json.path("constraints")
                        .valueStream()
                        .mapToDouble(JsonNode::asDouble)
                        .toArray());
    }
}
