package org.blocktune.report;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.report.format.Formats;

/**
 * Failed trials whose causes differ only in their numbers.
 *
 * @param cause that of the first of them
 * @param example the whole error of the first of them
 */
public record FailureGroup(String cause, List<Integer> trials, String example) {
    private static final int LONGEST_CAUSE = 240;
    /** The line of a traceback that says what went wrong, as in {@code torch.OutOfMemoryError: CUDA out of memory}. */
    private static final Pattern EXCEPTION = Pattern.compile("(?:^|[\\s|])([\\w.]{0,80}(?:Error|Exception)(?::.*|$))");
    /** Any number but an exit status, which is a cause in itself. */
    private static final Pattern NUMBER =
            Pattern.compile("(?<!status |\\d)(?:0x\\p{XDigit}+|-?\\d+(?:\\.\\d+)?(?:[eE][-+]?\\d+)?)");

    /** The groups, the largest first. */
    public static List<FailureGroup> of(History history) {
        // A sweep that stops because everything fails gives the budget back, and so calls those trials interrupted.
        boolean refunded = history.stopReason() == StopReason.FAILURES;
        return history.trials().stream()
                .filter(trial -> trial.state() == TrialState.FAILED || (refunded && trial.error() != null))
                .collect(Collectors.groupingBy(
                        trial -> NUMBER.matcher(causeOf(trial)).replaceAll("#"),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .map(group -> new FailureGroup(
                        causeOf(group.get(0)),
                        group.stream().map(TrialRecord::id).toList(),
                        Objects.requireNonNullElse(group.get(0).error(), "")))
                .sorted(Comparator.comparingInt(group -> -group.trials().size()))
                .toList();
    }

    /** One line. Every Python failure is "status 1", so the last exception in the output is added. */
    public static String causeOf(TrialRecord trial) {
        String cause = Formats.cause(trial)
                + Objects.requireNonNullElse(trial.error(), "")
                        .lines()
                        .skip(1)
                        .filter(line -> line.contains("Error") || line.contains("Exception"))
                        .flatMap(line -> EXCEPTION.matcher(line).results().limit(1))
                        .reduce((earlier, later) -> later)
                        .map(match -> "; " + match.group(1))
                        .orElse("");
        return shortened(cause);
    }

    /** The example's last line, unless the cause names an exception. "Status 2" alone does not say what to fix. */
    public Optional<String> lastOutput() {
        return EXCEPTION.matcher(cause).find()
                ? Optional.empty()
                : example.lines()
                        .skip(1)
                        .filter(line -> !line.isBlank())
                        .reduce((earlier, later) -> later)
                        .map(line -> shortened(line.strip()));
    }

    private static String shortened(String line) {
        return line.codePointCount(0, line.length()) <= LONGEST_CAUSE
                ? line
                : line.substring(0, line.offsetByCodePoints(0, LONGEST_CAUSE)) + "…";
    }
}
