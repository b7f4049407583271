package org.blocktune.storage.file;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.blocktune.model.FileAccess;
import org.blocktune.model.Json;
import org.blocktune.model.SweepLayout;
import org.blocktune.model.attempt.SavedResult;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.model.sweep.TrialRecord;

/** The {@link SavedResult} in a trial's directory. */
public final class SavedResultFile {
    private static final String NAME = "blocktune-result.json";

    private SavedResultFile() {}

    public static void write(SavedResult result, Path trialDirectory, FileAccess access) throws IOException {
        TrialDirectory.create(trialDirectory);
        AtomicFile.write(trialDirectory.resolve(NAME), access, out -> Json.MAPPER.writeValue(out, result));
    }

    public static void delete(Path trialDirectory) throws IOException {
        Files.deleteIfExists(trialDirectory.resolve(NAME));
    }

    /**
     * Reads every format up to {@link SavedResult#FORMAT}. Empty if the file is missing or damaged, in which case the trial
     * runs again. Throws {@code BadInputException} for a newer format, whose result would otherwise be lost unnoticed.
     */
    public static Optional<SavedResult> read(Path trialDirectory) {
        Path file = trialDirectory.resolve(NAME);
        try {
            JsonNode tree = Json.MAPPER.readTree(file.toFile());
            JsonFile.requireFormat(file, tree.path("format").asInt(), SavedResult.FORMAT);
            SavedResult saved = Json.MAPPER
                    .readerFor(SavedResult.class)
                    .with(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                    .readValue(tree.toString());
            return Optional.ofNullable(saved).filter(result -> Double.isFinite(result.value()));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** The result that the trial's leader saved, unless it is of another point. */
    public static Optional<SavedResult> of(TrialRecord trial, SweepSettings ranUnder, Path sweepDirectory) {
        return read(SweepLayout.trialDirectory(sweepDirectory, trial.id()))
                .filter(saved -> saved.params().equals(ranUnder.valuesOf(trial.params())));
    }
}
