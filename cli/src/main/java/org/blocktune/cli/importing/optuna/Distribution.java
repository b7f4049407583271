package org.blocktune.cli.importing.optuna;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.blocktune.cli.importing.draft.PythonValues;
import org.blocktune.optimizer.space.NullValue;

/** What Optuna draws a parameter from. The methods throw {@link IllegalArgumentException} for what Optuna never writes. */
sealed interface Distribution {
    /** The value that Optuna stores as this number. */
    Object value(double stored);

    /** Whether Optuna lets one parameter be drawn from both. */
    boolean isCompatibleWith(Distribution other);

    /** A range of numbers, with a {@code step} of 0 for none. */
    record Range(boolean whole, double low, double high, boolean log, double step) implements Distribution {
        public Range {
            if (!(Double.isFinite(high - low) && low <= high && Double.isFinite(step))) {
                throw new IllegalArgumentException("a distribution goes from " + low + " to " + high);
            }
        }

        @Override
        public Object value(double stored) {
            if (!Double.isFinite(stored)) {
                throw new IllegalArgumentException("a parameter's value is " + stored);
            }
            return whole ? (Object) (long) stored : (Object) stored;
        }

        @Override
        public boolean isCompatibleWith(Distribution other) {
            return other instanceof Range range && range.whole == whole && range.log == log;
        }
    }

    /** With {@code hasText}, a choice is JSON text in place of what no parameter can be, such as a dict. */
    record Choices(List<Object> values, boolean hasText) implements Distribution {
        @Override
        public Object value(double stored) {
            if (!(stored >= 0 && stored < values.size())) {
                throw new IllegalArgumentException("a parameter's value is not among its choices");
            }
            return values.get((int) stored);
        }

        @Override
        public boolean isCompatibleWith(Distribution other) {
            return equals(other);
        }
    }

    /** Takes the names of Optuna 2 as well. */
    static Distribution parse(String json) {
        JsonNode root;
        try {
            root = Study.JSON.readTree(json);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("a distribution is not JSON", e);
        }
        String name = root.path("name").asText();
        JsonNode keys = root.path("attributes");
        boolean log = keys.path("log").asBoolean() || name.contains("LogUniform");
        double low = keys.path("low").asDouble(Double.NaN);
        double high = keys.path("high").asDouble(Double.NaN);
        return switch (name) {
            case "FloatDistribution", "UniformDistribution", "LogUniformDistribution" ->
                new Range(false, low, high, log, keys.path("step").asDouble(0));
            case "DiscreteUniformDistribution" ->
                new Range(false, low, high, false, keys.path("q").asDouble(0));
            case "IntDistribution", "IntUniformDistribution", "IntLogUniformDistribution" ->
                new Range(true, low, high, log, keys.path("step").asDouble(1));
            case "CategoricalDistribution" -> {
                List<JsonNode> choices = keys.path("choices").valueStream().toList();
                yield new Choices(
                        choices.stream().map(Distribution::choice).toList(),
                        choices.stream().anyMatch(choice -> !choice.isTextual() && choice(choice) instanceof String));
            }
            default -> throw new IllegalArgumentException("the distribution '" + name + "' is not known");
        };
    }

    /** A JSON value as a parameter's, or as text if no parameter can have it. */
    static Object choice(JsonNode json) {
        if (json.isArray()) {
            return json.valueStream().map(Distribution::choice).toList();
        }
        if (json.isIntegralNumber() && json.canConvertToLong()) {
            return json.longValue();
        }
        if (json.isFloatingPointNumber() && Double.isFinite(json.doubleValue())) {
            return json.doubleValue() + 0.0;
        }
        if (json.isBoolean()) {
            return json.booleanValue();
        }
        return json.isNull() ? NullValue.NULL : json.isTextual() ? json.textValue() : PythonValues.json(json);
    }
}
