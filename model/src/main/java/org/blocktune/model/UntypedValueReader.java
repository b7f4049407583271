package org.blocktune.model;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.std.UntypedObjectDeserializer;
import java.io.IOException;
import org.blocktune.optimizer.space.NullValue;

/** Reads a value whose declared type is {@code Object}, as a parameter's is. JSON's null becomes {@link NullValue}. */
final class UntypedValueReader extends UntypedObjectDeserializer {
    private static final long serialVersionUID = 1L;

    UntypedValueReader() {
        super((JavaType) null, (JavaType) null);
    }

    @Override
    public JsonDeserializer<?> createContextual(DeserializationContext context, BeanProperty property) {
        return this;
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
        return parser.hasToken(JsonToken.VALUE_NULL) ? NullValue.NULL : super.deserialize(parser, context);
    }

    @Override
    public Object getNullValue(DeserializationContext context) {
        return NullValue.NULL;
    }
}
