package org.blocktune.cli.asktell;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.blocktune.coordinator.scheduler.SerialScheduler;
import org.blocktune.model.Json;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.report.format.Formats;

/** Answers each request with one object. A request that gets an error changes nothing. */
final class AskTellProtocol {
    /** In characters. */
    static final int MAX_LINE = 1_000_000;

    private static final String USAGE = "Send {\"ask\": true} or {\"tell\": ID, \"value\": NUMBER}.";

    /** Python's json module writes NaN and Infinity as bare words. */
    private static final ObjectReader READER = Json.MAPPER
            .reader()
            .with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private final SerialScheduler scheduler;

    AskTellProtocol(SerialScheduler scheduler) {
        this.scheduler = scheduler;
    }

    ObjectNode answer(String line) {
        if (line.length() > MAX_LINE) {
            return error("this line has more than " + MAX_LINE + " characters, the limit. " + USAGE);
        }
        JsonNode request;
        try {
            request = READER.readTree(line.startsWith("\uFEFF") ? line.substring(1) : line);
        } catch (JsonProcessingException e) {
            return error("this line is not one JSON object. " + USAGE);
        }
        if (request.has("tell") && !request.has("ask")) {
            return tell(request.path("tell"), request.path("value"));
        }
        return request.path("ask").booleanValue() && !request.has("tell") ? ask() : error("unknown request. " + USAGE);
    }

    private ObjectNode ask() {
        Attempt trial = scheduler.ask().orElse(null);
        if (trial == null) {
            return error("the space is exhausted: every point has been handed out.")
                    .put("exhausted", true);
        }
        return Json.MAPPER
                .createObjectNode()
                .put("id", trial.trial())
                .set("params", Json.MAPPER.valueToTree(trial.params()));
    }

    private ObjectNode tell(JsonNode idNode, JsonNode value) {
        long id = idNode.canConvertToExactIntegral() && idNode.canConvertToLong() ? idNode.longValue() : -1;
        if (id < 0 || id >= scheduler.asked()) {
            return error(
                    "no trial has the id " + Formats.excerpt(idNode.toString(), 60) + ". Tell an id that an ask gave.");
        }
        if (!value.isNumber() && !value.isNull()) {
            return error("\"value\" must be a number, or null for a trial that failed.");
        }
        if (!scheduler.tell((int) id, value.isNull() ? Double.NaN : value.doubleValue())) {
            return error("trial " + id + " has been told already.");
        }
        return Json.MAPPER.createObjectNode().put("told", id);
    }

    private static ObjectNode error(String message) {
        return Json.MAPPER.createObjectNode().put("error", message);
    }
}
