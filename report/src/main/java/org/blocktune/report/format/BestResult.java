package org.blocktune.report.format;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.blocktune.model.TerminalEscaper;
import org.blocktune.model.sweep.FavouredTrial;
import org.blocktune.model.sweep.Finalists;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.Tie;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.optimizer.Goal;

/** Describes the best result, and how far it can be trusted. The texts are safe for a terminal. */
public final class BestResult {
    private static final int MOST_TIED = 8;

    private BestResult() {}

    /** As in "loss=0.25, from trial 3 at step 20", with every digit. */
    public static String exact(History history, TrialRecord best) {
        return line(history, best, Formats.exact(value(best))) + Formats.atStep(best.readout());
    }

    /** As in "loss=0.25, from trial 3". */
    public static String brief(History history, TrialRecord best) {
        return line(history, best, Formats.number(value(best)));
    }

    /** Whole sentences: what the confirmation or the model says of luck, the gain over the defaults, and ties. */
    public static List<String> notes(History history) {
        List<String> notes = new ArrayList<>(confirmation(history));
        FavouredTrial.of(history).ifPresent(favoured -> notes.addAll(luck(history, favoured)));
        gain(history).ifPresent(notes::add);
        tie(history).ifPresent(notes::add);
        return notes;
    }

    private static String line(History history, TrialRecord best, String value) {
        return TerminalEscaper.line(history.metric()) + "=" + value
                + history.estimate()
                        .map(estimate -> " +/- " + Formats.number(estimate.stderr(), 2)
                                + " (mean and standard error of " + estimate.runs()
                                + (estimate.confirmed() ? " fresh seeds" : " runs") + ")")
                        .orElse("")
                + Fronts.otherValues(history.ranking().criteria(), best)
                + (history.estimate().isPresent() ? ", at the point of trial " : ", from trial ")
                + best.id();
    }

    private static List<String> confirmation(History history) {
        if (history.best().isEmpty()
                || history.settings()
                        .filter(settings -> settings.plan().confirm() != null)
                        .isEmpty()) {
            return List.of();
        }
        Finalists finalists = history.finalists().orElse(null);
        if (finalists == null) {
            return List.of("It is not confirmed yet, so its value is partly luck.");
        }
        List<String> notes = new ArrayList<>();
        finalists
                .failed()
                .forEach(run -> notes.add("The point of trial " + run.pointId()
                        + " cannot win, since its run on a fresh seed failed (trial " + run.id() + ")."));
        finalists
                .infeasible()
                .forEach(mean -> notes.add("The point of trial " + mean.id() + " cannot win, since on fresh seeds it "
                        + Fronts.broken(history.ranking().criteria(), mean).orElseThrow() + "."));
        if (finalists.ranked().isEmpty()) {
            notes.add("No finalist is left, so this is the search's best, and it is not confirmed.");
            return notes;
        }
        notes.add(
                0,
                "In the search it had "
                        + Formats.number(value(finalists.ranked().get(0).searched())) + ".");
        List<Finalists.Finalist> close = finalists.closeToWinner();
        List<Finalists.Finalist> beaten =
                finalists.ranked().subList(1 + close.size(), finalists.ranked().size());
        if (!close.isEmpty()) {
            notes.add("These seeds cannot tell it apart from " + listed(close) + ". More seeds may.");
        }
        if (!beaten.isEmpty()) {
            notes.add("It is clearly better than " + listed(beaten) + ".");
        }
        return notes;
    }

    private static List<String> luck(History history, FavouredTrial favoured) {
        List<String> notes = new ArrayList<>();
        boolean confirms = history.settings().orElseThrow().plan().confirm() != null;
        notes.add((confirms
                        ? "A model of the results"
                        : "The results are noisy, so this value is partly luck: a model of them")
                + " expects about " + Formats.number(favoured.expectedOfBest(), 3) + " at this point.");
        TrialRecord trial = favoured.trial();
        if (trial.id() != history.best().orElseThrow().id()) {
            notes.add("The model favours trial " + trial.id() + ", which gave " + Formats.number(value(trial))
                    + " and where it expects about " + Formats.number(favoured.expected(), 3) + ": "
                    + Formats.params(trial.params()) + ".");
        }
        if (!confirms) {
            notes.add("To measure the best points on fresh seeds, add `confirm: true` and run again.");
        }
        return notes;
    }

    private static String listed(List<Finalists.Finalist> finalists) {
        return finalists.stream()
                .limit(MOST_TIED)
                .map(finalist ->
                        "trial " + finalist.searched().id() + " (" + Formats.number(value(finalist.confirmed())) + ")")
                .collect(Collectors.joining(", ", "", finalists.size() > MOST_TIED ? ", ..." : ""));
    }

    /** How much the best trial has gained over the trial with the defaults, once that has ended. */
    private static Optional<String> gain(History history) {
        TrialRecord baseline = history.defaultTrial().orElse(null);
        TrialRecord best = history.best().orElse(null);
        if (baseline == null || best == null) {
            return Optional.empty();
        }
        String defaults = "the defaults (trial " + baseline.id();
        if (baseline.value() == null) {
            return Optional.of("There is no gain to give, since " + defaults + ") failed.");
        }
        Optional<String> broken = Fronts.broken(history.ranking().criteria(), baseline);
        if (broken.isPresent()) {
            return Optional.of("The trial with " + defaults + ") " + broken.get() + ".");
        }
        double before = value(baseline);
        double gain = history.goal().loss(before) - history.goal().loss(value(best));
        if (gain <= 0 || best.id() == baseline.id()) {
            return Optional.of("No trial has beaten " + defaults + ").");
        }
        return Optional.of(
                "The best is " + Formats.number(gain, 4) + (history.goal() == Goal.MINIMIZE ? " lower" : " higher")
                        + (before > 0 && value(best) >= 0 ? " (" + Formats.number(100 * gain / before, 3) + "%)" : "")
                        + " than with " + defaults + ", " + TerminalEscaper.line(history.metric()) + "="
                        + Formats.number(before) + ").");
    }

    /** A sentence or two on the trials that share the best value, if any do. */
    private static Optional<String> tie(History history) {
        return history.best()
                .map(best -> Tie.of(history, best))
                .filter(tie -> tie.trials().size() > 1)
                .map(tie -> tie.trials().size() + " trials tie for this value ("
                        + tie.trials().stream()
                                .limit(MOST_TIED)
                                .map(String::valueOf)
                                .collect(Collectors.joining(", "))
                        + (tie.trials().size() > MOST_TIED ? ", ..." : "") + "), and this is the first of them."
                        + (tie.rounded() == null
                                ? ""
                                : " The output, " + tie.rounded()
                                        + ", has too few digits to tell them apart: print more."));
    }

    private static double value(TrialRecord trial) {
        return Objects.requireNonNull(trial.value());
    }
}
