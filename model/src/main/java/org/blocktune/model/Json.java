package org.blocktune.model;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.NullSerializer;
import org.blocktune.optimizer.space.ChoiceParameter;
import org.blocktune.optimizer.space.IntParameter;
import org.blocktune.optimizer.space.NullValue;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.RealParameter;

/** The JSON settings that messages and stored files share. */
public final class Json {
    /**
     * Keys are in snake case. Whole numbers read as {@code Long}, so a parameter keeps its type. The fast writer gives
     * the shortest digits that read back exactly, which {@code Double.toString} does only from Java 19.
     */
    public static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .addDecorator((factory, generator) -> new WellFormedText(generator))
                    .build())
            .addMixIn(Parameter.class, ParameterTypes.class)
            .addModule(new SimpleModule("parameter values")
                    .addSerializer(NullValue.class, NullSerializer.instance)
                    .addDeserializer(Object.class, new UntypedValueReader()))
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(DeserializationFeature.USE_LONG_FOR_INTS)
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    /** The optimizer module knows no JSON, so the names of its parameters' types stand here. */
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = RealParameter.class, name = "real"),
        @JsonSubTypes.Type(value = IntParameter.class, name = "int"),
        @JsonSubTypes.Type(value = ChoiceParameter.class, name = "choice")
    })
    private interface ParameterTypes {}

    private Json() {}

    /** A reader for stored records that are written whole: a missing field is an error. */
    public static ObjectReader strictReader(Class<?> type) {
        return MAPPER.readerFor(type)
                .with(
                        DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES);
    }
}
