package org.blocktune.model.sweep;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The complete trials that have the best value.
 *
 * @param trials their ids; one, where nothing ties
 * @param rounded the value as the command printed it, if that has so few digits that it may hide a difference
 */
public record Tie(List<Integer> trials, @Nullable String rounded) {
    private static final int FEW_DIGITS = 4;
    /** A script that prints this many digits in another trial has not rounded: its short values are exact. */
    private static final int MANY_DIGITS = 7;

    public static Tie of(History history, TrialRecord best) {
        if (history.estimate().filter(Estimate::confirmed).isPresent()) {
            return new Tie(List.of(best.id()), null);
        }
        List<TrialRecord> complete = history.pointResults().stream()
                .filter(history.ranking()::canWin)
                .toList();
        List<Integer> tied = complete.stream()
                .filter(trial -> history.ranking().ties(trial, best))
                .map(TrialRecord::id)
                .toList();
        String printed = Objects.requireNonNullElse(best.readout().printed(), "");
        // A whole number, even as Python's 200.0, is a count or a score.
        boolean rounded = tied.size() > 1
                && printed.matches("-?\\d*\\.(?!0$)\\d+([eE].*)?|-?\\d+[eE]-.*")
                && digits(printed) <= FEW_DIGITS
                && complete.stream().allMatch(trial -> digits(trial.readout().printed()) < MANY_DIGITS);
        return new Tie(tied, rounded ? printed : null);
    }

    private static int digits(@Nullable String number) {
        return number == null
                ? 0
                : number.replaceAll("[eE].*|\\D", "").replaceFirst("^0+", "").length();
    }
}
