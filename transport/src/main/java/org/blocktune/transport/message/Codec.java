package org.blocktune.transport.message;

import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import java.io.IOException;
import org.blocktune.model.Json;

/** Messages as JSON. */
public final class Codec {
    private static final ObjectWriter WRITER = Json.MAPPER.writerFor(Message.class);
    private static final ObjectReader READER = Json.MAPPER.readerFor(Message.class);

    private Codec() {}

    public static byte[] encode(Message message) {
        try {
            return WRITER.writeValueAsBytes(message);
        } catch (IOException e) {
            throw new IllegalStateException("cannot encode " + message, e);
        }
    }

    /** Throws {@link IllegalArgumentException} for bytes that are no message. */
    public static Message decode(byte[] bytes) {
        try {
            Message message = READER.readValue(bytes);
            if (message == null) {
                throw new IOException("it is null");
            }
            return message;
        } catch (IOException | RuntimeException e) {
            throw new IllegalArgumentException(
                    "a rank sent something that is no message; do all ranks run one version of Blocktune?", e);
        }
    }
}
