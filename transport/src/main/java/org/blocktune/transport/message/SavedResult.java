package org.blocktune.transport.message;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.DeserializationFeature;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.blocktune.transport.FileAccess;
import org.jspecify.annotations.Nullable;

/**
 * A complete trial's result, as its leader leaves it in the trial's directory before sending it: a message to whichever
 * coordinator comes next. A stored format.
 */
public record SavedResult(
        @JsonProperty(required = true) int format,
        @JsonProperty(required = true) Map<String, Object> params,
        @JsonProperty(required = true) double value,
        @JsonProperty(required = true) Map<String, Double> metrics,
        @JsonProperty(required = true) List<Step> steps,
        @JsonProperty(required = true) double seconds,
        @Nullable Readout readout,
        @Nullable CurveShape shape) {
    public static final int FORMAT = 1;
    private static final String NAME = "blocktune-result.json";

    public void write(Path trialDirectory, FileAccess access) throws IOException {
        Files.createDirectories(trialDirectory);
        WholeFile.write(trialDirectory.resolve(NAME), access, out -> Json.MAPPER.writeValue(out, this));
    }

    /** Empty if there is none that can be read, in which case the trial simply runs again. */
    public static Optional<SavedResult> read(Path trialDirectory) {
        try {
            SavedResult saved = Json.MAPPER
                    .readerFor(SavedResult.class)
                    .with(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                    .readValue(trialDirectory.resolve(NAME).toFile());
            return Optional.ofNullable(saved)
                    .filter(result -> result.format == FORMAT && Double.isFinite(result.value));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
