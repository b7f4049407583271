package org.blocktune.cli.init;

import java.util.stream.Collectors;
import org.blocktune.cli.install.Installation;
import org.blocktune.cli.writing.ParameterLine;
import org.blocktune.cli.writing.YamlText;
import org.blocktune.optimizer.Goal;
import org.blocktune.report.format.Formats;
import org.jspecify.annotations.Nullable;

/** The text of a first sweep file. No YAML library writes it, since one would not keep the comments. */
final class SweepFileTemplate {
    static final String HOW_TO_TUNE =
            "To tune one of these, or an option that takes text, write {name} in place of its value or switch, and add"
                    + " name to the space.";

    private SweepFileTemplate() {}

    /** {@code workdir} is empty where the command runs in the file's own folder. */
    static String text(ImportDraft draft, String workdir, String metric, @Nullable Goal goal) {
        return """
                # yaml-language-server: $schema=%s
                objective:
                  # No shell runs this. {name} is a parameter's value, {args} is --name=value for each parameter,
                  # and {trial_dir} is a folder of the trial's own, for checkpoints.
                  command: %s
                %s%s  # read: "{trial_dir}/metrics.csv"   # if the metric is in a file: JSON, JSON Lines, CSV or TensorBoard's

                # The program prints its result as name=0.31, as name: 0.31, or in a line of JSON. The last one counts.
                metric: %s
                %s

                # These ranges are guesses: change them.%s
                space:
                %s  # units:  {type: int, low: 32, high: 512, step: 32}
                  # solver: [adam, sgd]
                  # decay:  {type: real, low: 0, high: 0.99, when: {solver: [sgd]}}
                  # amp:    {type: flag}   # --amp, or nothing
                %s%s
                optimizer: bayesian   # or genetic, random, sobol, grid
                trials: 50            # over all launches: raise it and run again to go on

                pruning: auto         # stops poor trials early, if the program reports its epochs or steps
                # block_size: 2       # ranks a trial, each with the environment that torchrun would give it
                # gpus_per_rank: 1    # 0.5 shares a GPU between two trials
                # time_limit: 11h30m  # for each launch
                # trial_timeout: 20m
                """.formatted(
                Installation.schema().toUri(),
                YamlText.value(draft.words()),
                workdir.isEmpty() ? "" : "  workdir: " + YamlText.value(workdir) + "\n",
                draft.env().isEmpty() ? "" : "  env: " + YamlText.value(draft.env()) + "\n",
                YamlText.value(metric),
                goal == null
                        ? "# goal: minimize   # follows from a name such as loss or accuracy; any other name needs it"
                        : "goal: " + Formats.goal(goal),
                draft.hasDefaults() ? " The defaults are today's values, and the first trial." : "",
                ParameterLine.text(draft.space()),
                draft.constraints().isEmpty() ? "" : "constraints: " + YamlText.value(draft.constraints()) + "\n",
                leftAsWritten(draft));
    }

    /** A line for each reason, such as {@code --seed (a seed or a fold)}. */
    static String leftLines(ImportDraft draft, String indent) {
        return draft.left().entrySet().stream()
                .map(left ->
                        indent + YamlText.inComment(String.join(", ", left.getValue())) + " (" + left.getKey() + ")\n")
                .collect(Collectors.joining());
    }

    private static String leftAsWritten(ImportDraft draft) {
        return draft.left().isEmpty()
                ? ""
                : "\n# Left as written:\n" + leftLines(draft, "#   ") + YamlText.comment("", HOW_TO_TUNE);
    }
}
