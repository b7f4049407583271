package org.blocktune.cli.importing.draft;

import java.nio.file.Path;
import java.util.List;
import org.blocktune.optimizer.Goal;
import org.jspecify.annotations.Nullable;

/**
 * What the user asked of {@code import}.
 *
 * @param here the folder that it was run in, as a real path
 * @param command empty if none was given
 */
public record ImportRequest(
        Path source,
        Path output,
        Path here,
        @Nullable String study,
        @Nullable String metric,
        @Nullable Goal goal,
        List<String> command) {

    /** The name of a file beside the sweep file: {@code -optuna.json} gives {@code sweep-optuna.json}. */
    public String besideOutput(String suffix) {
        // Other characters have a meaning in a placeholder, a variable or PYTHONPATH.
        return String.valueOf(output.getFileName())
                        .replaceFirst("(?<=.)\\.[^.]*$", "")
                        .replaceAll("[^\\p{L}\\p{N}_.-]", "_")
                + suffix;
    }
}
