package org.blocktune.cli.importing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.blocktune.cli.importing.draft.ImportDraft;
import org.blocktune.cli.importing.draft.ImportRequest;
import org.blocktune.cli.importing.optuna.OptunaImport;
import org.blocktune.cli.importing.wandb.WandbImport;
import org.blocktune.cli.sweepfile.SweepFile;
import org.blocktune.cli.writing.NewFile;
import org.blocktune.coordinator.Sweep;
import org.blocktune.model.BadInputException;
import org.blocktune.model.secret.Secrets;

/** Translates a file, checks the result with the sweep file's parser, and writes all of its files or none. */
final class Importer {
    record Result(ImportDraft draft, Sweep sweep) {}

    private Importer() {}

    static Result run(ImportRequest request) {
        SourceFormat format = SourceFormat.of(request.source());
        requireAbsent(request.output());
        ImportDraft draft = switch (format) {
            case WANDB -> WandbImport.translate(request);
            case OPTUNA_SQLITE -> OptunaImport.fromDatabase(request);
            case OPTUNA_JOURNAL -> OptunaImport.fromJournal(request);
        };
        SweepFile parsed = draft.parse();
        parsed.checks().checkFirst();

        Map<Path, String> files = new LinkedHashMap<>();
        draft.files().forEach((name, text) -> files.put(request.output().resolveSibling(name), text));
        files.put(request.output(), draft.text());
        files.keySet().forEach(Importer::requireAbsent);
        Secrets secrets = new Secrets();
        secrets.conceal(draft.text());
        write(
                files,
                !secrets.values().isEmpty()
                        || !parsed.sweep().origin().secrets().isEmpty());
        return new Result(draft, parsed.sweep());
    }

    private static void requireAbsent(Path file) {
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw NewFile.exists(file.toString());
        }
    }

    private static void write(Map<Path, String> files, boolean secret) {
        List<Path> written = new ArrayList<>();
        try {
            files.forEach((file, text) -> {
                NewFile.write(file, text, secret);
                written.add(file);
            });
        } catch (BadInputException e) {
            for (Path file : written) {
                try {
                    Files.deleteIfExists(file);
                } catch (IOException second) {
                    e.addSuppressed(second);
                }
            }
            throw e;
        }
    }
}
