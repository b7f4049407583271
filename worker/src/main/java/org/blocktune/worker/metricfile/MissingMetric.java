package org.blocktune.worker.metricfile;

import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.blocktune.model.Spelling;

/** Says why a trial's files give no value, and what to change, as the second half of a sentence about the command. */
final class MissingMetric {
    private static final int MOST_FILES = 5;
    private static final int MOST_NAMES = 30;

    private MissingMetric() {}

    static String explain(String metric, MetricPaths paths, Collection<FollowedFile> files) {
        List<String> written = files.stream()
                .filter(file -> !file.isStale())
                .map(file -> file.name)
                .toList();
        if (written.isEmpty()) {
            return noFile(paths, files);
        }
        List<String> seen = files.stream()
                .flatMap(file -> file.namesSeen().stream())
                .distinct()
                .toList();
        String missing = "wrote no " + metric + " to " + listed(written, MOST_FILES) + ". ";
        if (seen.isEmpty()) {
            return missing + "Saw no name with a number there. Have the script write it, or change objective.read";
        }
        return missing
                + nearest(metric, seen)
                        .map(name -> "Did you mean " + name + "? ")
                        .orElse("")
                + "Saw " + listed(seen, MOST_NAMES) + ". Set metric to one of those, or change objective.read";
    }

    private static String noFile(MetricPaths paths, Collection<FollowedFile> stale) {
        List<String> old = stale.stream().map(file -> file.name).toList();
        List<String> others = paths.candidates().stream()
                .filter(file -> !old.contains(paths.name(file)))
                .map(paths::asWritten)
                .toList();
        return "wrote no file at " + String.join(" or ", paths.texts()) + ". "
                + (old.isEmpty()
                        ? ""
                        : "What " + listed(old, MOST_FILES) + " held before the trial started is not read. ")
                + (others.isEmpty()
                        ? "Tell the script to write there, as with --output_dir {trial_dir}, or change objective.read"
                        : "Found " + listed(others, MOST_FILES) + ". Set objective.read to the one that is meant");
    }

    /** Sets the separators and the case aside, so that {@code val/loss} is nearest to {@code val_loss}. */
    private static Optional<String> nearest(String metric, List<String> names) {
        String wanted = letters(metric);
        Map<String, String> byLetters = new LinkedHashMap<>();
        names.forEach(name -> byLetters.putIfAbsent(letters(name), name));
        return Spelling.nearest(wanted, byLetters.keySet())
                .or(() -> byLetters.keySet().stream()
                        .filter(name -> name.contains(wanted))
                        .min(Comparator.comparingInt(String::length)))
                .map(byLetters::get);
    }

    private static String letters(String name) {
        return name.substring(0, Math.min(name.length(), 200))
                .toLowerCase(Locale.ROOT)
                .replaceAll("[-_./ ]", "");
    }

    static String listed(List<String> all, int most) {
        return String.join(", ", all.subList(0, Math.min(most, all.size())))
                + (all.size() > most ? " and " + (all.size() - most) + " more" : "");
    }
}
