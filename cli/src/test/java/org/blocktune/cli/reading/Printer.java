package org.blocktune.cli.reading;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Prints known curves as one imagined training script would. Its habits are drawn once, from a seed. */
final class Printer {
    static final String OPENING = "Namespace(lr=0.01, epochs=5, loss='mse')";
    private static final int BATCHES = 3;

    enum Steps {
        PAIR,
        COUNTER,
        BRACKETS,
        HEADING,
        JSON,
        SPACED,
        MODE
    }

    /** What else is printed within an epoch. */
    enum Batches {
        NONE,
        COUNTED,
        UNCOUNTED,
        REDRAWN,
        BAR
    }

    enum Splits {
        NONE,
        TRAIN_FIRST,
        TRAIN_LAST,
        ONE_LINE,
        ONE_LINE_TRAIN_LAST
    }

    enum Folds {
        NONE,
        NAMED,
        NAMED_WITH_SUMMARY,
        UNNAMED,
        UNNAMED_WITH_SUMMARY
    }

    /** What comes after the last epoch, where there are no folds. */
    enum PrintedEnding {
        NOTHING,
        FINAL_LINE,
        TEST_LINE,
        BEST_LINE
    }

    final boolean reduceBest;
    final int firstEpoch;
    final Folds folds;
    private final Random random;
    private final Steps steps;
    private final Batches batches;
    private final Splits splits;
    private final PrintedEnding ending;
    private final boolean coloured;
    private final boolean endsInNewline;
    private final String newline;
    private final StringBuilder out = new StringBuilder();
    private String openBar = "";

    /** In the latest output, the places at which a script could save a checkpoint: the start, and each epoch's end. */
    final List<Integer> checkpoints = new ArrayList<>();

    Printer(long seed) {
        random = new Random(new Random(seed).nextLong());
        steps = any(Steps.values());
        batches = any(Batches.values());
        splits = any(Splits.values());
        folds = random.nextInt(3) == 0 ? any(Folds.values()) : Folds.NONE;
        ending = folds == Folds.NONE ? any(PrintedEnding.values()) : PrintedEnding.NOTHING;
        reduceBest = random.nextInt(4) == 0;
        firstEpoch = random.nextInt(2);
        coloured = random.nextInt(3) == 0;
        endsInNewline = random.nextBoolean();
        newline = random.nextInt(4) == 0 ? "\r\n" : "\n";
    }

    /** The output of one trial, which has a curve for each fold. */
    String print(List<double[]> curves) {
        out.setLength(0);
        checkpoints.clear();
        checkpoints.add(0);
        line(OPENING);
        for (int fold = 0; fold < curves.size(); fold++) {
            if (folds == Folds.NAMED || folds == Folds.NAMED_WITH_SUMMARY) {
                line("Fold " + (fold + 1) + "/" + curves.size());
            }
            double[] curve = curves.get(fold);
            for (int i = 0; i < curve.length; i++) {
                epoch(firstEpoch + i, curve.length, curve[i]);
                checkpoints.add(out.length());
            }
        }
        if (folds == Folds.NAMED_WITH_SUMMARY
                || folds == Folds.UNNAMED_WITH_SUMMARY
                || (ending == PrintedEnding.FINAL_LINE)) {
            line(steps == Steps.JSON ? "{\"loss\": " + result(curves) + "}" : "final " + pair(result(curves)));
        } else if (ending == PrintedEnding.TEST_LINE && splits != Splits.NONE) {
            line("test " + pair(other()));
        } else if (ending == PrintedEnding.BEST_LINE) {
            line(steps == Steps.JSON ? "{\"msg\": \"best so far loss=" + other() + "\"}" : "best_loss=" + other());
        }
        // An unclosed bar is drawn once more at exit.
        out.append(openBar);
        return endsInNewline ? out.toString() : out.toString().stripTrailing();
    }

    /** What the script's own records would show. */
    double result(List<double[]> curves) {
        return curves.stream()
                .map(curve -> BigDecimal.valueOf(
                        reduceBest ? Arrays.stream(curve).min().orElseThrow() : curve[curve.length - 1]))
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .divide(BigDecimal.valueOf(curves.size()), MathContext.DECIMAL64)
                .doubleValue();
    }

    @Override
    public String toString() {
        return List.of(steps, batches, splits, folds, ending, "best=" + reduceBest)
                .toString();
    }

    private void epoch(int epoch, int epochs, double value) {
        if (steps == Steps.HEADING) {
            line("Epoch " + epoch + "/" + epochs);
        }
        String during = splits == Splits.NONE ? "" : "train";
        for (int batch = 1; batch < BATCHES; batch++) {
            switch (batches) {
                case COUNTED -> line(stepped(epoch, epochs, batch, during, other()));
                case UNCOUNTED -> line(stepped(epoch, epochs, 0, during, other()));
                case REDRAWN ->
                    out.append(stepped(epoch, epochs, batch, during, other())).append('\r');
                case BAR -> {
                    openBar = "\rEpoch %d: %3d%%|███   | %d/%d [00:0%d<00:01,  4.20it/s, loss=%.3f]"
                            .formatted(epoch, 100 * batch / BATCHES, batch, BATCHES, batch, other());
                    out.append(openBar);
                }
                case NONE -> {}
            }
        }
        switch (splits) {
            case NONE -> line(stepped(epoch, epochs, batches == Batches.COUNTED ? BATCHES : 0, "", value));
            case TRAIN_FIRST -> {
                line(stepped(epoch, epochs, 0, "train", other()));
                line(stepped(epoch, epochs, 0, "val", value));
            }
            case TRAIN_LAST -> {
                line(stepped(epoch, epochs, 0, "val", value));
                line(stepped(epoch, epochs, 0, "train", other()));
            }
            case ONE_LINE -> line(both(epoch, epochs, "train", other(), "val", value));
            case ONE_LINE_TRAIN_LAST -> line(both(epoch, epochs, "val", value, "train", other()));
        }
    }

    private String both(int epoch, int epochs, String first, double firstValue, String second, double secondValue) {
        return steps == Steps.JSON
                ? "{\"epoch\": %d, \"%s\": {\"loss\": %s}, \"%s\": {\"loss\": %s}}"
                        .formatted(epoch, first, firstValue, second, secondValue)
                : stepped(epoch, epochs, 0, first, firstValue) + ", " + second + " " + pair(secondValue);
    }

    /** {@code batch} is 0 for a line that counts none. */
    private String stepped(int epoch, int epochs, int batch, String split, double value) {
        String rest = (batch == 0 ? "" : "[" + batch + "/" + BATCHES + "] ")
                + (split.isEmpty() ? "" : split + " ")
                + pair(value);
        return switch (steps) {
            case PAIR -> "epoch=" + epoch + " " + rest;
            case COUNTER -> "Epoch " + epoch + "/" + epochs + " - " + rest;
            case BRACKETS -> "2024-05-01 12:30:07,118 INFO Epoch [" + epoch + "/" + epochs + "], " + rest;
            case HEADING -> rest;
            case SPACED -> "step " + epoch + ": " + rest;
            case MODE -> "Epoch(" + (split.isEmpty() ? "val" : split) + ") [" + epoch + "]" + rest;
            case JSON ->
                "{\"epoch\": " + epoch + (batch == 0 ? "" : ", \"batch\": " + batch)
                        + (split.isEmpty() ? "" : ", \"split\": \"" + split + "\"") + ", \"loss\": " + value + "}";
        };
    }

    private String pair(double value) {
        String separator = steps == Steps.SPACED && batches != Batches.BAR ? " " : steps == Steps.PAIR ? "=" : ": ";
        return coloured
                ? "\033[1mloss\033[0m" + separator + "\033[36m" + value + "\033[0m"
                : "loss" + separator + value;
    }

    /** A number that is on no curve, and often better than all that are. */
    private double other() {
        return random.nextInt(1, 2000) / 1000.0;
    }

    private void line(String text) {
        out.append(text).append(newline);
    }

    private <T> T any(T[] options) {
        return options[random.nextInt(options.length)];
    }
}
