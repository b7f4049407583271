package org.blocktune.cli.importing;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.blocktune.model.BadInputException;

/** The kinds of file that can be imported. A file's first bytes tell which it is, whatever its name. */
enum SourceFormat {
    WANDB,
    OPTUNA_SQLITE,
    OPTUNA_JOURNAL;

    private static final String WANTED = "Give a W&B sweep file, or an Optuna study's SQLite or journal file.";

    static SourceFormat of(Path file) {
        if (!Files.isRegularFile(file)) {
            String what = Files.isDirectory(file) ? " is a folder. " : " is not a plain file. ";
            throw new BadInputException(file + (Files.exists(file) ? what : ": no such file. ") + WANTED);
        }
        String start;
        try (InputStream in = Files.newInputStream(file)) {
            start = new String(in.readNBytes(512), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            String cause = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
            throw new BadInputException(file + " cannot be read: " + cause, e);
        }
        if (start.startsWith("SQLite format 3\0")) {
            return OPTUNA_SQLITE;
        }
        // Without its zero bytes, UTF-16 and UTF-32 text looks like ASCII after the byte-order mark.
        if (start.replace("\0", "").matches("(?s)[\\xBB\\xBF\\xEF\\xFE\\xFF\\s]*\\{\\s*\"op_code\".*")) {
            return OPTUNA_JOURNAL;
        }
        if (start.isEmpty()) {
            throw new BadInputException(file + " is empty. " + WANTED);
        }
        if (start.matches("(?s)\\x80[\\x02-\\x05].*")) {
            throw new BadInputException(file + " is a Python pickle, which cannot be read without running it. Load the"
                    + " study in Python, and add its trials to one in a file: optuna.create_study(storage="
                    + "\"sqlite:///study.db\", directions=study.directions).add_trials(study.trials)");
        }
        if (start.contains("\0") && !start.matches("(?s)(\\xFF\\xFE|\\x00*\\xFE\\xFF).*")) {
            throw new BadInputException(
                    file + " is neither an SQLite database nor UTF-8 text. If it was a database, its"
                            + " start is damaged: restore it from a copy. If it is text, save it as UTF-8.");
        }
        return WANDB;
    }
}
