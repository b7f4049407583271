package org.blocktune.worker.command;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a command's Python scripts declare with {@code add_argument}, read from their text without running them. */
final class ArgparseOptions {
    private static final Pattern CALL = Pattern.compile("(?m)^[^#\\n]{0,200}?\\.(add_argument|set_defaults)\\s*\\(");
    /** A string or a comment, which may hold any bracket. */
    private static final Pattern TOKEN =
            Pattern.compile("\"(?:\\\\.|[^\"\\\\\\n]++)*+\"|'(?:\\\\.|[^'\\\\\\n]++)*+'|#.*|[\\s\\S]");

    private static final Pattern NAME = Pattern.compile("[\"']([-\\w.]+)[\"']");
    private static final Pattern KEYWORD = Pattern.compile("(?s)(\\w+)\\s*=\\s*(.*)");
    private static final Pattern BOOL = Pattern.compile("bool|lambda\\s+(\\w+)\\s*:\\s*bool\\(\\1\\)");
    /** These have a method of the same name that reads "false" as false, and refuses empty text. */
    private static final Pattern JSONARGPARSE = Pattern.compile("jsonargparse|LightningCLI|LightningArgumentParser");

    private static final Pattern FIRE = Pattern.compile("\\bfire\\.Fire\\(");
    private static final Pattern NO_VALUE =
            Pattern.compile("store_(true|false|const)|append_const|count|(argparse\\.)?BooleanOptionalAction");

    /** Stands among a call's keywords for the first of its names that has two dashes. */
    static final String LONG_NAME = "--";

    private static final int LONGEST_CALL = 5000;

    /** By option or positional name: the code of each keyword argument. {@code **} stands for those that cannot be seen. */
    private final Map<String, Map<String, String>> calls = new LinkedHashMap<>();

    private final Map<String, Map<String, String>> jsonargparseCalls = new HashMap<>();

    /** By destination, from {@code set_defaults}. */
    private final Map<String, String> defaults = new HashMap<>();

    private final boolean jsonargparse;
    private final boolean fire;

    ArgparseOptions(Scripts scripts) {
        jsonargparse = scripts.mention(JSONARGPARSE);
        fire = scripts.mention(FIRE);
        for (String text : scripts.texts().values()) {
            if (text.contains("add_argument")) {
                boolean other = JSONARGPARSE.matcher(text).find();
                CALL.matcher(text).results().forEach(call -> {
                    List<String> arguments = arguments(text, call.end());
                    if (call.group(1).equals("set_defaults")) {
                        keywords(arguments).forEach(defaults::putIfAbsent);
                    } else {
                        declare(arguments, other ? jsonargparseCalls : calls);
                    }
                });
            }
        }
    }

    Set<String> names() {
        return calls.keySet();
    }

    /** Whether the option has {@code type=bool}, which reads all text as true but the empty one. */
    boolean readsTextAsTrue(String option) {
        return calls.containsKey(option)
                && BOOL.matcher(keyword(option, "type")).matches();
    }

    /** Whether jsonargparse reads the option, which takes {@code null}, {@code true} and {@code [64,32]} as values. */
    boolean readsYaml(String option) {
        return jsonargparse && !calls.containsKey(option) && !takesNoValue(option);
    }

    /** Whether a list has to be one argument, such as {@code [64,32]}. */
    boolean takesListWhole(String option) {
        return !takesSeveralValues(option)
                && !isRepeated(option)
                && (calls.containsKey(option) ? takesOneValue(option) : jsonargparse || fire);
    }

    boolean takesNoValue(String option) {
        return NO_VALUE.matcher(word(option, "action")).matches();
    }

    boolean takesOneValue(String option) {
        return calls.containsKey(option)
                && !takesSeveralValues(option)
                && !takesNoValue(option)
                && keyword(option, "**").isEmpty();
    }

    /** One value that must be there, and that no action of the script's own reads. */
    boolean needsOneValue(String option) {
        return takesOneValue(option)
                && word(option, "nargs").isEmpty()
                && word(option, "action").matches("|store|append");
    }

    boolean takesSeveralValues(String option) {
        return !word(option, "nargs").matches("|\\?|None");
    }

    /** Whether the option alone, with no value, gives an empty list. */
    boolean takesEmptyList(String option) {
        return word(option, "nargs").equals("*") && word(option, "action").isEmpty();
    }

    /** Whether a list is given as {@code --tag a --tag b}. */
    boolean isRepeated(String option) {
        return word(option, "action").equals("append") && !takesSeveralValues(option);
    }

    boolean isRequired(String option) {
        return keyword(option, "required").equals("True");
    }

    /** Whether the option makes true what is true without it. */
    boolean isAlwaysOn(String option) {
        return word(option, "action").matches("store_true|.*BooleanOptionalAction")
                && defaultOf(option).orElse("").equals("True");
    }

    /** The code of the default that argparse has for the option, unless that is None. */
    Optional<String> defaultOf(String option) {
        String written = defaults.getOrDefault(word(option, "dest"), keyword(option, "default"));
        return Optional.of(written)
                .filter(code -> calls.containsKey(option) && !code.matches("|None|(argparse\\.)?SUPPRESS"));
    }

    /** The code of one keyword argument of the option's call; empty if there is none. */
    String keyword(String option, String name) {
        return calls.getOrDefault(option, jsonargparseCalls.getOrDefault(option, Map.of()))
                .getOrDefault(name, "");
    }

    private String word(String option, String name) {
        return keyword(option, name).replaceAll("[\"']", "");
    }

    private static void declare(List<String> arguments, Map<String, Map<String, String>> into) {
        Map<String, String> keywords = keywords(arguments);
        List<String> names = arguments.stream()
                .map(NAME::matcher)
                .takeWhile(Matcher::matches)
                .map(name -> name.group(1))
                .toList();
        names.stream().filter(name -> name.startsWith("--")).findFirst().ifPresent(name -> {
            keywords.put(LONG_NAME, name);
            keywords.putIfAbsent("dest", name.substring(2).replace('-', '_'));
        });
        names.forEach(name -> into.putIfAbsent(name, keywords));
    }

    private static Map<String, String> keywords(List<String> arguments) {
        Map<String, String> keywords = new HashMap<>();
        for (String argument : arguments) {
            Matcher keyword = KEYWORD.matcher(argument);
            if (keyword.matches()) {
                keywords.put(keyword.group(1), keyword.group(2));
            } else if (argument.startsWith("**")) {
                keywords.put("**", argument);
            }
        }
        return keywords;
    }

    /** The code of each argument of the call whose opening parenthesis ends at {@code from}. */
    private static List<String> arguments(String text, int from) {
        List<String> arguments = new ArrayList<>();
        StringBuilder code = new StringBuilder();
        Matcher token = TOKEN.matcher(text).region(from, Math.min(text.length(), from + LONGEST_CALL));
        for (int depth = 1; depth > 0 && token.find(); ) {
            String found = token.group();
            depth += "([{".contains(found) ? 1 : ")]}".contains(found) ? -1 : 0;
            if (depth == 1 && found.equals(",")) {
                arguments.add(code.toString().strip());
                code.setLength(0);
            } else if (depth > 0 && !found.startsWith("#")) {
                code.append(found);
            }
        }
        arguments.add(code.toString().strip());
        return arguments;
    }
}
