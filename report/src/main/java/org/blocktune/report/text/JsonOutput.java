package org.blocktune.report.text;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.io.IOException;
import java.io.PrintWriter;
import org.blocktune.model.Json;
import org.jspecify.annotations.Nullable;

/** Prints the output of {@code --json}. */
public final class JsonOutput {
    private JsonOutput() {}

    /** Prints ASCII only, since JSON leaves some of the characters that drive a terminal unescaped. */
    public static void print(PrintWriter out, @Nullable Object answer) throws IOException {
        Json.MAPPER
                .writerWithDefaultPrettyPrinter()
                .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                .without(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                .without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
                .writeValue(out, answer);
        out.println();
    }
}
