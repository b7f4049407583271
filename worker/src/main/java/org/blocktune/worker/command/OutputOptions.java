package org.blocktune.worker.command;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.blocktune.model.objective.ObjectiveSpec.Command;

/** Finds the options of a command that say where to write, by their names and values. */
final class OutputOptions {
    private static final String WRITTEN =
            "(?:out|output|save|log|logging|ckpt|checkpoint|result|run|work|exp|experiment)s?";
    private static final String PREFIX = "[-+]*(?:[\\w.-]*[._-])?";

    private static final Pattern JOINED = Pattern.compile("(?s)([-+]*[\\w.-]+)=(.+)");
    private static final Pattern FOLDER =
            Pattern.compile(PREFIX + "(?:" + WRITTEN + "|default[._-]root)[._-]?(?:dir|directory|folder|root)");
    private static final Pattern PATH = Pattern.compile(PREFIX + WRITTEN + "[._-]?(?:path|file|to)");
    private static final Pattern BARE = Pattern.compile("-o|" + PREFIX + "(?:out|output|save)");
    private static final Pattern INPUT = Pattern.compile(
            ".*(?<![a-z])(?:pretrained|init|initial|load|teacher|base|input|data|dataset|source|from)(?![a-z]).*");
    private static final Pattern MODEL_FILE =
            Pattern.compile(".*\\.(?:pt|pth|ckpt|bin|h5|hdf5|keras|safetensors|pkl|joblib|npz|tar)");

    enum Kind {
        FOLDER,
        /** A file that a script may load again. */
        MODEL,
        /** Such as a log or a table. */
        OTHER_FILE
    }

    /**
     * An option with its value.
     *
     * @param index of the argument that holds the value
     */
    record OutputPath(int index, String option, String value, Kind kind) {
        /** The value that gives each trial a place of its own. */
        String inTrialDirectory() {
            return "{trial_dir}" + (kind == Kind.FOLDER ? "" : "/" + new File(value).getName());
        }

        String shown() {
            return option + (option.startsWith("-") ? " " : "=") + value;
        }
    }

    private OutputOptions() {}

    static boolean namesFolder(String option) {
        return FOLDER.matcher(option).matches() && !INPUT.matcher(option).matches();
    }

    /** Also looks into a line for a shell. */
    static List<OutputPath> of(Command command) {
        List<OutputPath> places = new ArrayList<>();
        String before = "";
        for (int index = 1; index < command.words().size(); index++) {
            String whole = command.words().get(index);
            for (String word : before.matches("-[a-z]*c") ? whole.split("[\\s\"';&|]+") : new String[] {whole}) {
                Matcher joined = JOINED.matcher(word);
                if (joined.matches()) {
                    add(places, index, joined.group(1), joined.group(2), command);
                } else if (CommandTemplate.OPTION.matcher(before).matches() && !before.equals("-O")) {
                    add(places, index, before, word, command);
                }
                before = word;
            }
        }
        return places;
    }

    private static void add(List<OutputPath> places, int index, String option, String value, Command command) {
        String name = option.toLowerCase(Locale.ROOT);
        boolean checkpoint = name.matches(".*(ckpt|checkpoint).*");
        if (value.matches("(?i)|-.*|/dev/.*|\\d[\\d.]*|true|false|none|null")
                || INPUT.matcher(name).matches()
                || (checkpoint && INPUT.matcher(value).matches())) {
            return;
        }
        File base =
                Scripts.resolve(new File(command.folder()), Objects.requireNonNullElse(command.workdir(), ""), command);
        File file = Scripts.resolve(base, value, command);
        boolean bare = BARE.matcher(name).matches();
        if (FOLDER.matcher(name).matches()) {
            places.add(new OutputPath(index, option, value, Kind.FOLDER));
        } else if (!bare && !PATH.matcher(name).matches()) {
            return;
        } else if (checkpoint && file.exists() && !name.matches(".*(out|save).*")) {
            // It may well be a model to start from.
            places.add(new OutputPath(index, option, value, Kind.OTHER_FILE));
        } else if (value.matches(".*\\w\\.[A-Za-z]\\w{0,11}") || name.endsWith("file")) {
            places.add(new OutputPath(
                    index, option, value, MODEL_FILE.matcher(value).matches() ? Kind.MODEL : Kind.OTHER_FILE));
        } else if (!bare || value.contains("/") || value.matches(WRITTEN + "([\\d_-].*)?") || file.isDirectory()) {
            places.add(new OutputPath(index, option, value, Kind.FOLDER));
        }
    }
}
