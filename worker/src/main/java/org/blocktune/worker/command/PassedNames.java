package org.blocktune.worker.command;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the values that a command hands to its program by their own placeholders. The config file and
 * <code>{overrides}</code> leave those out, so one that only names the run, as in <code>run-{lr}</code>, must not count.
 */
final class PassedNames {
    /** An option whose value only labels the run. */
    private static final Pattern LABEL =
            Pattern.compile("(?i)[-+]*(?:name|.*(?:run|exp|experiment|job|wandb|logger)[._-]?(?:name|id|group)"
                    + "|(?:.*[._-])?(?:tags?|notes?|comment))");

    /** What may stand around placeholders that are an option's values, as in <code>betas=[{beta},0.99]</code>. */
    private static final Pattern AROUND_VALUES = Pattern.compile("[\\[\\](),\"' \\d.]*");

    private PassedNames() {}

    /** Also looks into a line for a shell. */
    static Set<String> of(CommandTemplate template) {
        Set<String> passed = new HashSet<>();
        String before = "";
        for (String whole : template.command().words()) {
            for (String word : before.matches("-[a-z]*c") ? whole.split("[\\s;&|]+") : new String[] {whole}) {
                passed.addAll(namesIn(word, before, template));
                before = word;
            }
        }
        return passed;
    }

    private static List<String> namesIn(String word, String before, CommandTemplate template) {
        Matcher assignment = ArgumentList.ASSIGNMENT.matcher(word);
        String value = assignment.matches() ? assignment.group(2) : word;
        String key = assignment.matches() ? assignment.group(1) : "";
        String option = before.startsWith("-") && !key.startsWith("-") ? before : "";
        if (!AROUND_VALUES
                .matcher(template.replace(value, (placeholder, text) -> ""))
                .matches()) {
            return List.of();
        }
        return template.names(value).stream()
                .filter(name -> !labels(key, name) && !labels(option, name))
                .toList();
    }

    /** In <code>--run-name {run_name}</code>, the label is the parameter itself. */
    private static boolean labels(String option, String name) {
        return LABEL.matcher(option).matches() && !option.replace('-', '_').endsWith(name.replace('-', '_'));
    }
}
