package org.blocktune.worker.output;

import java.util.Set;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;
import org.blocktune.model.secret.Redactor;

/** Says why a command's output gives no result, and what to change. */
record ReadingErrors(String metric, ReadingRules rules, Redactor redactor, boolean isFirst) {
    private static final String NUMBER = "[-+.\\deE]+";

    String missing(Set<String> namesSeen) {
        String wanted = rules.pattern() == null
                ? "\"" + metric + "=<number>\", \"" + metric + ": <number>\" or a JSON line with that key"
                : "a number in the pattern " + rules.pattern();
        return redactor.redact("printed no " + metric + ". Looked for " + wanted + "; "
                + (namesSeen.isEmpty()
                        ? "saw no name with a number. Print it, or set objective.pattern"
                        : "saw " + String.join(", ", namesSeen)
                                + ". Set metric to one of those, or set objective.pattern"));
    }

    String unreadable(MetricReading reading) {
        String where = "line " + reading.line().number();
        if (reading.value().kind() == ParsedValue.Kind.GAVE_UP) {
            return "objective.pattern gave up on " + where + " of its output, which is too long for it: "
                    + quote(reading)
                    + ". Begin the pattern with fixed text or with \\s, or print the metric on a line of its own";
        }
        return "its " + metric + " cannot be read as a number, on " + where + ": " + quote(reading)
                + (reading.value().kind() == ParsedValue.Kind.MALFORMED
                        ? ". Print it with a decimal point, and no other separator"
                        : "");
    }

    String twoNumbers(MetricReading reading) {
        String line = "this line has two numbers for " + metric + ", and either may be meant: " + quote(reading);
        if (!isFirst) {
            return line
                    + "\nPrint only the one that is meant after that name. objective.pattern is for the first metric alone.";
        } else if (rules.pattern() != null) {
            return line + "\nNarrow the group in objective.pattern to one of them.";
        }
        String name = (Character.isLetterOrDigit(metric.charAt(0)) ? "\\b" : "")
                + literal(metric)
                + (reading.source().form() == ValueSource.Form.SPACED ? "\\s+" : "\\W?\\s*[=:]\\s*");
        String first = name + "(" + NUMBER + ")";
        String second = name + NUMBER + literal(reading.value().printed()).replaceAll("\\d+", "\\\\d+") + "\\s*("
                + NUMBER + ")";
        return line + "\nAdd one of these under objective:\n  pattern: '" + first.replace("'", "''")
                + "'   # the first\n  pattern: '" + second.replace("'", "''") + "'   # the second";
    }

    String restarts(MetricCurve curve) {
        MetricReading last = curve.last().reading();
        return "the steps of " + metric + " run " + curve.passes() + " times, and no line sums them up. The last is: "
                + quote(last) + "\nPrint the result on a last line with no step, or add one of these under objective:"
                + "\n  restarts: mean   # the passes are folds or seeds"
                + "\n  restarts: last   # each pass goes on from the one before";
    }

    String quote(MetricReading reading) {
        return OutputTail.excerpt(reading.line().text().strip(), redactor);
    }

    /** As a regular expression in which any run of spaces matches. {@code Pattern.quote} is harder to read and edit. */
    private static String literal(String text) {
        return text.replaceAll("[\\\\.^$|?*+()\\[\\]{}]", "\\\\$0").replaceAll("\\s+", "\\\\s*");
    }
}
