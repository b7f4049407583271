package org.blocktune.cli.init;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.blocktune.worker.command.DeclaredOptions;

/**
 * One setting among a program's arguments: an option with its values, a switch, an override or a positional argument.
 *
 * @param key as typed, such as {@code --batch-size} or {@code +optim.lr}; empty for a positional argument
 * @param values none for a switch
 * @param from the index of its first word
 * @param joined whether it is the one word {@code key=value}
 */
record Argument(String key, List<String> values, int from, boolean joined) {
    private static final Pattern JOINED = Pattern.compile("(?s)((?:--?|\\+\\+?|~)?[A-Za-z_][\\w./@-]*+)=(.*)");
    private static final Pattern OPTION = Pattern.compile("--?[A-Za-z][\\w.-]*+");
    /** The name of a pair with no dashes, as yacs takes them: {@code SOLVER.BASE_LR 0.01}. */
    private static final Pattern UPPER_CASE_PATH = Pattern.compile("[A-Z][A-Z\\d_]*+\\.[A-Z][A-Z\\d_.]*+");

    private static final Pattern WORD = Pattern.compile("[A-Za-z][\\w.-]*+");

    /** The arguments in the words from {@code first} on. */
    static List<Argument> parse(List<String> words, int first, DeclaredOptions declared) {
        List<Argument> arguments = new ArrayList<>();
        for (int i = first;
                i < words.size();
                i = arguments.get(arguments.size() - 1).to()) {
            arguments.add(at(words, i, declared));
        }
        return arguments;
    }

    private static Argument at(List<String> words, int index, DeclaredOptions declared) {
        String word = words.get(index);
        Matcher joined = JOINED.matcher(word);
        if (joined.matches()) {
            return new Argument(joined.group(1), List.of(joined.group(2)), index, true);
        }
        int end = index + 1;
        if (OPTION.matcher(word).matches()) {
            if (declared.takesNoValue(word)) {
                return new Argument(word, List.of(), index, false);
            }
            int limit = declared.takesOneWord(word) ? Math.min(index + 2, words.size()) : words.size();
            while (end < limit && Numbers.isNumber(words.get(end))) {
                end++;
            }
            if (end == index + 1 && end < words.size() && !isOption(words.get(end))) {
                // What follows --cfg-options or --opts is settings of their own, and the option is then no switch.
                boolean settingsFollow = JOINED.matcher(words.get(end)).matches() || isPair(words, end, false);
                return settingsFollow
                        ? new Argument("", List.of(word), index, false)
                        : new Argument(word, List.of(words.get(end)), index, false);
            }
            return new Argument(word, List.copyOf(words.subList(index + 1, end)), index, false);
        }
        return isPair(words, index, true)
                ? new Argument(word, List.of(words.get(end)), index, false)
                : new Argument("", List.of(word), index, false);
    }

    private static boolean isOption(String word) {
        return word.matches("(?s)--|--?[A-Za-z].*");
    }

    private static boolean isPair(List<String> words, int index, boolean orWellKnown) {
        String word = words.get(index);
        return index + 1 < words.size()
                && Numbers.isNumber(words.get(index + 1))
                && (UPPER_CASE_PATH.matcher(word).matches()
                        || (orWellKnown && WORD.matcher(word).matches() && Ranges.isWellKnown(word)));
    }

    /** The index after its last word. */
    int to() {
        return joined || key.isEmpty() ? from + 1 : from + 1 + values.size();
    }

    boolean isOverride() {
        return joined && !key.startsWith("-");
    }

    /** Its words, with other values. */
    List<String> wordsWith(List<String> others) {
        if (joined) {
            return List.of(key + "=" + String.join(",", others));
        }
        List<String> words = new ArrayList<>(List.of(key));
        words.addAll(others);
        return words;
    }
}
