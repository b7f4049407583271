package org.blocktune.storage.file;

import com.fasterxml.jackson.databind.DeserializationFeature;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.blocktune.model.FileAccess;
import org.blocktune.model.Json;
import org.blocktune.model.SweepLayout;
import org.blocktune.model.attempt.SavedResult;
import org.blocktune.model.sweep.TrialRecord;

/** The {@link SavedResult} in a trial's directory. */
public final class SavedResultFile {
    private static final String NAME = "blocktune-result.json";

    private SavedResultFile() {}

    public static void write(SavedResult result, Path trialDirectory, FileAccess access) throws IOException {
        Files.createDirectories(trialDirectory);
        AtomicFile.write(trialDirectory.resolve(NAME), access, out -> Json.MAPPER.writeValue(out, result));
    }

    /** Empty if there is none that can be read, in which case the trial simply runs again. */
    public static Optional<SavedResult> read(Path trialDirectory) {
        try {
            SavedResult saved = Json.MAPPER
                    .readerFor(SavedResult.class)
                    .with(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                    .readValue(trialDirectory.resolve(NAME).toFile());
            return Optional.ofNullable(saved)
                    .filter(result -> result.format() == SavedResult.FORMAT && Double.isFinite(result.value()));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** The result that the trial's leader saved, unless it is of another point. */
    public static Optional<SavedResult> of(TrialRecord trial, Path sweepDirectory) {
        return read(SweepLayout.trialDirectory(sweepDirectory, trial.id()))
                .filter(saved -> saved.params().equals(trial.params()));
    }
}
