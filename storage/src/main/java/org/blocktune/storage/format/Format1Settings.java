package org.blocktune.storage.format;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.blocktune.model.Json;
import org.blocktune.model.expression.SpaceRules;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.model.sweep.SearchPlan;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.jspecify.annotations.Nullable;

/** Makes typed settings of the sweep file that format 1 stored. That copy is in canonical spelling, so it needs no validator. */
final class Format1Settings {
    private static final Pattern DURATION_PART = Pattern.compile("(\\d+)(ms|[dhms])");
    private static final Map<String, Long> MILLIS =
            Map.of("d", 86_400_000L, "h", 3_600_000L, "m", 60_000L, "s", 1000L, "ms", 1L);

    private Format1Settings() {}

    /** {@code sweep} has its secrets concealed. */
    @SuppressWarnings("NullAway") // It misses the @Nullable on a nested type in another module: the command.
    static SweepSettings of(ObjectNode sweep, String folder, @Nullable String file) {
        List<Parameter> parameters = sweep.required("space")
                .propertyStream()
                .map(entry -> parameter(entry.getKey(), entry.getValue()))
                .toList();
        Space space = Space.of(parameters);
        List<Point> first = sweep.path("first")
                .valueStream()
                .map(point ->
                        space.normalize(Json.MAPPER.convertValue(point, new TypeReference<Map<String, Object>>() {})))
                .toList();
        String optimizer = sweep.at("/optimizer/type").asText("bayesian");
        int budget = sweep.required("trials").asInt();
        BigInteger planned = BigInteger.valueOf(budget);
        if (optimizer.equals("grid")) {
            int points = sweep.at("/optimizer/points").asInt(Optimizers.DEFAULT_GRID_POINTS);
            long offGrid = first.stream()
                    .filter(point -> !Optimizers.isOnGrid(space, points, point))
                    .count();
            planned = planned.min(Optimizers.gridSize(space, points).add(BigInteger.valueOf(offGrid)));
        }
        double gpus = sweep.path("gpus_per_rank").asDouble();
        return new SweepSettings(
                sweep.required("label").asText(),
                sweep.required("metric").asText(),
                constant(Goal.class, sweep.required("goal").asText()),
                Map.of(),
                parameters,
                SpaceRules.NONE,
                sweep.path("objective").has("command") ? command(sweep, folder) : null,
                optimizer,
                sweep.path("block_size").asInt(1),
                sweep.path("seed").asLong(),
                budget,
                planned.intValueExact(),
                new SearchPlan(1, null, null, null, gpus > 0 ? gpus : 1),
                sweep.has("time_limit") ? millis(sweep.get("time_limit").asText()) : null,
                first.stream().map(Point::values).toList(),
                new SweepSettings.Location(folder, file, null),
                sweep);
    }

    private static Parameter parameter(String name, JsonNode stored) {
        ObjectNode typed = stored.<ObjectNode>deepCopy().put("name", name);
        typed.set("conditions", stored.has("when") ? stored.get("when") : typed.objectNode());
        typed.put("ordered", false);
        typed.putIfAbsent(
                "step", typed.numberNode(stored.required("type").asText().equals("int") ? 1 : 0));
        return Json.MAPPER.convertValue(typed, Parameter.class);
    }

    private static ObjectiveSpec.Command command(JsonNode sweep, String folder) {
        JsonNode objective = sweep.get("objective");
        Map<String, Map<String, String>> spellings = new LinkedHashMap<>();
        sweep.get("space")
                .propertyStream()
                .filter(entry -> entry.getValue().has("spelling"))
                .forEach(entry ->
                        spellings.put(entry.getKey(), texts(entry.getValue().get("spelling"))));
        return new ObjectiveSpec.Command(
                objective.get("command").valueStream().map(JsonNode::asText).toList(),
                folder,
                objective.path("workdir").textValue(),
                texts(objective.path("env")),
                new ObjectiveSpec.ReadingRules(
                        objective.path("step").textValue(),
                        objective.path("pattern").textValue(),
                        objective.path("reduce").asText().equals("best"),
                        constant(
                                ObjectiveSpec.Restarts.class,
                                objective.path("restarts").asText("auto"))),
                new ObjectiveSpec.StartRules(
                        objective.path("torchrun_env").asBoolean(),
                        objective
                                .path("allow")
                                .valueStream()
                                .map(word -> constant(ObjectiveSpec.Allowance.class, word.asText()))
                                .collect(Collectors.toSet()),
                        spellings,
                        Map.of(),
                        null));
    }

    private static Map<String, String> texts(JsonNode object) {
        Map<String, String> texts = new LinkedHashMap<>();
        object.forEachEntry((name, value) -> texts.put(name, value.asText()));
        return texts;
    }

    /** As in {@code 1h30m}. */
    private static long millis(String duration) {
        return DURATION_PART
                .matcher(duration)
                .results()
                .mapToLong(part -> Long.parseLong(part.group(1)) * Objects.requireNonNull(MILLIS.get(part.group(2))))
                .sum();
    }

    private static <E extends Enum<E>> E constant(Class<E> type, String word) {
        return Enum.valueOf(type, word.toUpperCase(Locale.ROOT));
    }
}
