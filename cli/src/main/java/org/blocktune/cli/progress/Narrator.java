package org.blocktune.cli.progress;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.blocktune.cli.progress.Screen.Colour;
import org.blocktune.coordinator.Listener;
import org.blocktune.coordinator.Sweep;
import org.blocktune.coordinator.history.History;
import org.blocktune.coordinator.history.StopReason;
import org.blocktune.coordinator.history.TrialRecord;
import org.blocktune.coordinator.history.TrialState;
import org.blocktune.transport.TerminalEscaper;
import org.blocktune.transport.message.Split;
import org.blocktune.worker.command.CommandCheck;
import org.jspecify.annotations.Nullable;

/** Tells a sweep's course on a {@link Screen}. */
final class Narrator implements Listener {
    private static final int BAR_CELLS = 16;
    private static final int ERROR_LINES = 20;
    private static final long REDRAW_NANOS = 50_000_000;

    private final Screen screen;
    private final Sweep sweep;
    private final int plannedTrials;
    private final Path directory;
    private final LongSupplier nanos;
    private long launched;
    private long drawn;
    private int finishedBefore;
    private boolean showedSource;
    private boolean showedFailure;

    Narrator(Screen screen, Sweep sweep, int plannedTrials, Path directory, LongSupplier nanos) {
        this.screen = screen;
        this.sweep = sweep;
        this.plannedTrials = plannedTrials;
        this.directory = directory;
        this.nanos = nanos;
    }

    @Override
    public void launched(Listener.Progress progress, int blockSize) {
        launched = nanos.getAsLong();
        finishedBefore = progress.finished();
        String budget = finishedBefore == 0
                ? Words.count(total(progress), "trial")
                : "going on from " + finishedBefore + " of " + Words.count(total(progress), "trial");
        screen.print(TerminalEscaper.line("Sweep %s: %s, %s search, %s of %s, to %s %s"
                        .formatted(
                                sweep.label(),
                                budget,
                                sweep.optimizerType(),
                                Words.count(progress.blocks(), "block"),
                                Words.count(blockSize, "rank"),
                                Words.goal(sweep.goal()),
                                sweep.metric()))
                + "\n");
        progressed(progress);
    }

    @Override
    public void finished(TrialRecord trial, @Nullable String line, Listener.Progress progress) {
        StringBuilder text = new StringBuilder(describe(trial, progress)).append('\n');
        if (trial.state() == TrialState.FAILED && !showedFailure) {
            showedFailure = true;
            text.append(details(trial));
        } else if (trial.state() == TrialState.COMPLETE && line != null && !showedSource) {
            showedSource = true;
            Split split = trial.readout().split();
            String as = split == null || split == Split.UNSTATED ? "" : " (taken as " + split.describe() + ")";
            text.append("  read from: " + TerminalEscaper.line(line.strip()) + as + "\n");
        }
        screen.print(text.toString());
        if (screen.hasFooter() && nanos.getAsLong() - drawn >= REDRAW_NANOS) {
            progressed(progress);
        }
    }

    @Override
    public void progressed(Listener.Progress progress) {
        if (screen.hasFooter()) {
            drawn = nanos.getAsLong();
            screen.footer(bar(progress, (drawn - launched) / 1e9));
        }
    }

    @Override
    public void warned(String message) {
        screen.printError(screen.paint(Colour.YELLOW, "warning:") + " " + TerminalEscaper.text(message) + "\n");
    }

    @Override
    public void ended(History history) {
        StopReason reason = Objects.requireNonNullElse(history.stopReason(), StopReason.INTERRUPTED);
        int again = history.count(TrialState.INTERRUPTED);
        StringBuilder text = new StringBuilder("\nStopped: %s. %d complete, %d pruned, %d failed%s, in %s.\n"
                .formatted(
                        Words.reason(reason),
                        history.count(TrialState.COMPLETE),
                        history.count(TrialState.PRUNED),
                        history.count(TrialState.FAILED),
                        again == 0 ? "" : ", " + again + " to run again",
                        Words.duration(history.usage().wallSeconds())));
        text.append(history.best()
                .map(best ->
                        "Best: " + result(best) + ", from trial " + best.id() + "\n" + Words.paramLines(best.params()))
                .orElse("No trial has succeeded.\n"));
        Words.tie(history).ifPresent(tie -> text.append(tie).append('\n'));
        String place = TerminalEscaper.line(CommandCheck.quote(List.of(directory.toString())));
        text.append("Files: ")
                .append(TerminalEscaper.line(directory
                        .resolve("coordinator-" + history.label() + ".json")
                        .toString()))
                .append("\nSee them with: blocktune report " + place + "\n");
        if (reason.early()) {
            text.append("To go on, run the same command again, or: blocktune resume " + place + "\n");
        } else if (reason.needsFix()) {
            text.append(TerminalEscaper.text(Words.stopAdvice(history)
                            .orElse("Fix the cause, then run the same command again to go on.")))
                    .append('\n');
        }
        screen.print(text.toString());
    }

    private String describe(TrialRecord trial, Listener.Progress progress) {
        String state = trial.state().word();
        String outcome = switch (trial.state()) {
            case FAILED -> screen.paint(Colour.RED, state) + "  " + TerminalEscaper.line(Words.cause(trial));
            case PRUNED -> screen.paint(Colour.YELLOW, state) + "  " + result(trial) + Words.atStep(trial.readout());
            default -> state + "  " + result(trial);
        };
        TrialRecord best = progress.best();
        String standing = "";
        if (best != null) {
            standing = ", "
                    + (best.id() == trial.id()
                            ? screen.paint(Colour.GREEN, "new best")
                            : "best " + value(best) + " in trial " + best.id());
        }
        return "trial " + trial.id() + " " + outcome + "  " + TerminalEscaper.line(Words.params(trial.params())) + "  ["
                + Words.duration(trial.seconds()) + ", " + progress.finished() + "/" + total(progress) + standing
                + "]";
    }

    private String details(TrialRecord trial) {
        List<String> lines = TerminalEscaper.text(Objects.requireNonNullElse(trial.error(), ""))
                .lines()
                .skip(1)
                .toList();
        StringBuilder text = new StringBuilder();
        lines.subList(Math.max(0, lines.size() - ERROR_LINES), lines.size())
                .forEach(line -> text.append("  | ").append(line).append('\n'));
        return text + "  its files: "
                + TerminalEscaper.line(directory.resolve("trials/" + trial.id()).toString()) + "\n";
    }

    /** Trials from an earlier space may outnumber a grid, and then the budget stands in. */
    private int total(Listener.Progress progress) {
        return progress.finished() > plannedTrials ? progress.budget() : Math.min(plannedTrials, progress.budget());
    }

    private String bar(Listener.Progress progress, double elapsed) {
        int filled = (int) Math.min(BAR_CELLS, (long) BAR_CELLS * progress.finished() / Math.max(1, total(progress)));
        StringBuilder bar = new StringBuilder("[" + "#".repeat(filled) + "-".repeat(BAR_CELLS - filled) + "] ")
                .append(progress.finished() + "/" + total(progress));
        int done = progress.finished() - finishedBefore;
        if (done > 0) {
            double left = elapsed / done * (total(progress) - progress.finished());
            Duration limit = sweep.timeLimit();
            if (limit != null) {
                left = Math.min(left, limit.toMillis() / 1e3 - elapsed);
            }
            bar.append("  " + Words.duration(Math.ceil(Math.max(0, left))) + " left");
        }
        TrialRecord best = progress.best();
        if (best != null) {
            bar.append("  best " + value(best));
        }
        return bar + "  " + progress.busyBlocks() + "/" + progress.blocks() + " blocks busy";
    }

    private String result(TrialRecord trial) {
        return TerminalEscaper.line(sweep.metric()) + "=" + value(trial);
    }

    private static String value(TrialRecord trial) {
        return Words.number(Objects.requireNonNullElse(trial.value(), Double.NaN));
    }
}
