package org.blocktune.cli.author;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.blocktune.cli.install.Installation;
import org.blocktune.model.Json;
import org.blocktune.optimizer.Goal;
import org.blocktune.report.format.Formats;
import org.blocktune.worker.command.CommandCheck;
import org.jspecify.annotations.Nullable;

/** A first sweep file for a command. It is written as text, since a YAML library would not keep the comments. */
final class SweepFileTemplate {
    /** A parameter that most training scripts have, and the range that people usually try. */
    private record CommonParameter(String names, String type, String low, String high, boolean log) {
        /** The range, widened to hold the value that the user runs with today. */
        String around(@Nullable BigDecimal value) {
            return "{type: %s, low: %s, high: %s%s}"
                    .formatted(
                            type,
                            value != null && value.compareTo(new BigDecimal(low)) < 0 ? value : low,
                            value != null && value.compareTo(new BigDecimal(high)) > 0 ? value : high,
                            log ? ", log: true" : "");
        }

        boolean takes(BigDecimal value) {
            return value.signum() >= (log ? 1 : 0) && (type.equals("real") || value.scale() == 0);
        }
    }

    private static final List<CommonParameter> COMMON = List.of(
            new CommonParameter("lr|learning_rate", "real", "1e-5", "1e-1", true),
            new CommonParameter("wd|weight_decay", "real", "1e-6", "1e-1", true),
            new CommonParameter("dropout", "real", "0", "0.5", false),
            new CommonParameter("momentum", "real", "0.5", "0.99", false),
            new CommonParameter("batch|batch_size", "int", "16", "256", true),
            new CommonParameter("(n_|num_)?layers|(max_)?depth", "int", "1", "12", false),
            new CommonParameter("width|hidden(_size|_dim)?", "int", "16", "1024", true));
    private static final String NUMBER = "(?:[0-9]{1,9}(?:\\.[0-9]*)?|\\.[0-9]+)(?:[eE]-[0-9]{1,2})?";
    private static final Pattern OPTION = Pattern.compile("(-{0,2}([A-Za-z][\\w.-]*))(?:=(" + NUMBER + "))?");
    private static final Pattern BARE = Pattern.compile("(?!(?i:null|true|false)$)-{0,2}[A-Za-z_/][\\w./=-]*");

    private final List<String> words;
    private final Map<String, String> space = new LinkedHashMap<>();
    private final Map<String, BigDecimal> currentValues = new LinkedHashMap<>();

    /** Tunes the command's placeholders; or, if it has none, its well-known options; or else a learning rate. */
    SweepFileTemplate(List<String> command, Path workdir) {
        words = new ArrayList<>(CommandCheck.withOwnOutput(command, workdir));
        boolean hydra = CommandCheck.usesHydra(command, workdir);
        for (String name : CommandCheck.placeholders(words)) {
            space.put(name, common(name).map(common -> common.around(null)).orElse("{type: real, low: 0, high: 1}"));
        }
        if (space.isEmpty() && !words.contains("{args}")) {
            for (int i = 1; i < words.size(); i++) {
                tuneOption(i);
            }
            if (space.isEmpty()) {
                words.add(hydra ? "lr={lr}" : "{args}");
            }
        }
        if (space.isEmpty()) {
            space.put("lr", COMMON.get(0).around(null));
        }
    }

    private void tuneOption(int index) {
        Matcher option = OPTION.matcher(words.get(index));
        if (!option.matches()) {
            return;
        }
        String name = option.group(2).replace('-', '_');
        boolean joined = option.group(3) != null;
        String next = index + 1 < words.size() ? words.get(index + 1) : "";
        if (space.containsKey(name) || !(joined || next.matches(NUMBER))) {
            return;
        }
        BigDecimal value = new BigDecimal(joined ? option.group(3) : next);
        common(name).filter(common -> common.takes(value)).ifPresent(common -> {
            space.put(name, common.around(value));
            currentValues.put(name, value);
            words.set(joined ? index : index + 1, (joined ? option.group(1) + "=" : "") + "{" + name + "}");
        });
    }

    private static Optional<CommonParameter> common(String name) {
        String last =
                name.substring(name.lastIndexOf('.') + 1).replace('-', '_').toLowerCase(Locale.ROOT);
        return COMMON.stream().filter(common -> last.matches(common.names())).findFirst();
    }

    List<String> parameters() {
        return List.copyOf(space.keySet());
    }

    /** The file. {@code workdir} is empty where the command runs in the file's own folder. */
    String text(String workdir, String metric, @Nullable Goal goal) {
        String first = currentValues.entrySet().stream()
                .map(entry -> yaml(entry.getKey()) + ": " + entry.getValue())
                .collect(Collectors.joining(
                        ", ",
                        "\n# Today's values, tried first. Add each new parameter here too, or remove this.\nfirst: [{",
                        "}]\n"));
        return """
                # yaml-language-server: $schema=%s
                objective:
                  # No shell runs this. {name} is a parameter's value, {args} is --name=value for each parameter,
                  # and {trial_dir} is a folder of the trial's own, for checkpoints.
                  command: [%s]
                %s
                # The program prints its result as name=0.31, as name: 0.31, or in a line of JSON. The last one counts.
                metric: %s
                %s

                # These ranges are guesses: change them.
                space:
                %s  # units:  {type: int, low: 32, high: 512, step: 32}
                  # solver: {type: choice, values: [adam, sgd]}
                  # decay:  {type: real, low: 0, high: 0.99, when: {solver: [sgd]}}
                %s
                optimizer: bayesian   # or genetic, random, sobol, grid
                trials: 50            # over all launches: raise it and run again to go on

                # block_size: 2       # ranks a trial, each with the environment that torchrun would give it
                # gpus_per_rank: 1    # 0.5 shares a GPU between two trials
                # time_limit: 11h30m  # for each launch
                # trial_timeout: 20m
                # pruning: asha       # stops poor trials early, if the program prints its epochs or steps
                """.formatted(
                        Installation.schema().toUri(),
                        words.stream().map(SweepFileTemplate::yaml).collect(Collectors.joining(", ")),
                        workdir.isEmpty() ? "" : "  workdir: " + yaml(workdir) + "\n",
                        yaml(metric),
                        goal == null
                                ? "# goal: minimize   # follows from a name such as loss or accuracy; any other name needs it"
                                : "goal: " + Formats.goal(goal),
                        space.entrySet().stream()
                                .map(entry -> "  " + yaml(entry.getKey()) + ": " + entry.getValue() + "\n")
                                .collect(Collectors.joining()),
                        currentValues.isEmpty() ? "" : first);
    }

    /** A JSON string is a YAML one too. */
    private static String yaml(String text) {
        return BARE.matcher(text).matches()
                ? text
                : Json.MAPPER.getNodeFactory().textNode(text).toString();
    }
}
