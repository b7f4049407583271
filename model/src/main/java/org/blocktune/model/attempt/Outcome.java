package org.blocktune.model.attempt;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How an attempt ended, on one rank or on its whole block.
 *
 * @param value finite; only a leader that completed has one
 * @param metrics other finite values that the trial gave
 * @param line the line of a command's output that the value was read from
 */
public record Outcome(
        Kind kind,
        @Nullable Double value,
        Map<String, Double> metrics,
        @Nullable String error,
        @Nullable String line,
        Readout readout) {
    public enum Kind {
        COMPLETE,
        FAILED,
        /** Ended by a TERM, INT or KILL from elsewhere: a failure, unless the whole job is being stopped. */
        SIGNALLED,
        /** Ended because it was told to. */
        STOPPED,
        /** Its output can be read in two ways. The sweep stops, so that the user can choose. */
        AMBIGUOUS
    }

    /** A leader's result; a failure if the value is not finite. */
    public static Outcome of(double value, Map<String, Double> metrics, @Nullable String line) {
        return of(value, metrics, line, Readout.UNKNOWN);
    }

    public static Outcome of(double value, Map<String, Double> metrics, @Nullable String line, Readout readout) {
        return Double.isFinite(value)
                ? new Outcome(Kind.COMPLETE, value, metrics, null, line, readout)
                : failed("the result is " + value + ", not a finite number").withMetrics(metrics);
    }

    /** The success of a member other than the leader. */
    public static Outcome done() {
        return valueless(Kind.COMPLETE, null);
    }

    public static Outcome failed(String error) {
        return valueless(Kind.FAILED, error);
    }

    public static Outcome signalled(String error) {
        return valueless(Kind.SIGNALLED, error);
    }

    public static Outcome ambiguous(String error) {
        return valueless(Kind.AMBIGUOUS, error);
    }

    public static Outcome stopped() {
        return valueless(Kind.STOPPED, null);
    }

    /** A failure, if this is a result that lacks one of the {@code needed} metrics. {@code metric} is the name of its value. */
    public Outcome requiring(String metric, Collection<String> needed) {
        Set<String> seen = new LinkedHashSet<>(List.of(metric));
        seen.addAll(metrics.keySet());
        List<String> missing =
                needed.stream().filter(name -> !seen.contains(name)).toList();
        return kind != Kind.COMPLETE || value == null || missing.isEmpty()
                ? this
                : failed("the trial gave no finite " + String.join(" and no ", missing)
                                + ", which `metrics` or `constraints` needs. It gave " + String.join(", ", seen))
                        .withMetrics(metrics);
    }

    public Outcome withMetrics(Map<String, Double> others) {
        return new Outcome(kind, value, others, error, line, readout);
    }

    public Outcome withError(String text) {
        return new Outcome(kind, value, metrics, text, line, readout);
    }

    private static Outcome valueless(Kind kind, @Nullable String error) {
        return new Outcome(kind, null, Map.of(), error, null, Readout.UNKNOWN);
    }
}
