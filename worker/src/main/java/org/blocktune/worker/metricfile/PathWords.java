package org.blocktune.worker.metricfile;

import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.blocktune.model.attempt.Split;
import org.blocktune.worker.output.Qualifiers;

/** What a file's name and folders say about its values. A path here is a {@link MetricPaths#name}. */
final class PathWords {
    /** The rest of such a name is a time and a host. */
    private static final Pattern EVENT_FILE = Pattern.compile("[^/]*tfevents[^/]*$");

    private static final Pattern FOLD = Pattern.compile("(?i)(?<![a-z])(?:fold|seed)[-_= ]?(\\d{1,9})(?!\\d)");
    private static final Pattern CHECKPOINT =
            Pattern.compile("(?i)(?<![a-z])(?:checkpoint|ckpt|epoch|step|iter)[-_=]?\\d+/?");

    private PathWords() {}

    /** The split that the file's name gives, or else its folder's. */
    static Split split(String path) {
        List<String> parts = List.of(withoutEventFile(path).split("/", -1));
        return splitIn(String.join("/", parts.subList(Math.max(0, parts.size() - 2), parts.size())));
    }

    /** The split that the last such word in a name gives. */
    static Split splitIn(String name) {
        Split split = Split.UNSTATED;
        for (String word : name.split("[^A-Za-z]+")) {
            split = Objects.requireNonNullElse(Qualifiers.splitOf(word), split);
        }
        return split;
    }

    /** A number for the folds and seeds that the path names; -1 for none. */
    static int fold(String path) {
        int fold = -1;
        for (Matcher named = FOLD.matcher(withoutEventFile(path)); named.find(); ) {
            fold = ((fold + 1) * 1009 + Integer.parseInt(named.group(1))) & Integer.MAX_VALUE;
        }
        return fold;
    }

    /** The same for the files that one training run writes in turn: its checkpoints, or its event files. */
    static String run(String path) {
        return CHECKPOINT.matcher(withoutEventFile(path)).replaceAll("");
    }

    /** The name of the file's own folder, and a slash; empty for none. */
    static String folder(String path) {
        int end = path.lastIndexOf('/');
        return path.substring(path.lastIndexOf('/', end - 1) + 1, end + 1);
    }

    private static String withoutEventFile(String path) {
        return EVENT_FILE.matcher(path).replaceFirst("");
    }
}
