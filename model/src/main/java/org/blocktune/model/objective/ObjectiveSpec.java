package org.blocktune.model.objective;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a trial runs. Paths are absolute. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = ObjectiveSpec.JavaClass.class, name = "class"),
    @JsonSubTypes.Type(value = ObjectiveSpec.Command.class, name = "command")
})
public sealed interface ObjectiveSpec {
    /** A class that implements {@code Objective}. An argument is a number, a text, a boolean, a list or a map. */
    record JavaClass(String name, List<String> classpath, Map<String, Object> args) implements ObjectiveSpec {}

    /**
     * A program. {@code words}, {@code workdir} and the values of {@code env} still hold their placeholders.
     *
     * @param folder the sweep file's folder, which a relative {@code workdir} starts from
     */
    record Command(
            List<String> words,
            String folder,
            @Nullable String workdir,
            Map<String, String> env,
            ReadingRules reading,
            StartRules start)
            implements ObjectiveSpec {
        /** With the default rules. */
        public static Command of(List<String> words, String folder, @Nullable String workdir, Map<String, String> env) {
            return new Command(words, folder, workdir, env, ReadingRules.DEFAULT, StartRules.DEFAULT);
        }
    }

    /**
     * How a command's result is read.
     *
     * @param files the paths and globs of {@code objective.read}, with their placeholders; none to read the output
     * @param step the name that marks an intermediate report, where it is not {@code step} or {@code epoch}
     * @param pattern a regular expression that finds the metric in place of the usual shapes
     * @param reduceBest whether the best value counts, rather than the last
     * @param meanOfLast how many of the last values are averaged; 0 where the last or the best counts
     */
    record ReadingRules(
            List<String> files,
            @Nullable String step,
            @Nullable String pattern,
            boolean reduceBest,
            int meanOfLast,
            Restarts restarts) {
        public static final ReadingRules DEFAULT = new ReadingRules(null, null, false, Restarts.AUTO);

        /** For the last or the best value in the output. */
        public ReadingRules(@Nullable String step, @Nullable String pattern, boolean reduceBest, Restarts restarts) {
            this(List.of(), step, pattern, reduceBest, 0, restarts);
        }
    }

    /** What the result is, where the steps start again and no line sums them up. */
    enum Restarts {
        /** What the output shows: the mean of folds, or the last of phases. */
        AUTO,
        MEAN,
        LAST
    }

    /**
     * How a command is started.
     *
     * @param torchrunEnv whether a block of one gets torchrun's variables too
     * @param allowed the likely mistakes that the user insists on
     * @param spellings by parameter, the user's own words for {@code true}, {@code false} and {@code null}
     * @param flags by name, the parameters and constants of type {@code flag}
     */
    record StartRules(
            boolean torchrunEnv,
            Set<Allowance> allowed,
            Map<String, Map<String, String>> spellings,
            Map<String, Flag> flags,
            @Nullable Config config) {
        public static final StartRules DEFAULT = new StartRules(false, Set.of(), Map.of(), Map.of(), null);
    }

    /**
     * The file of which each trial gets a copy with its values.
     *
     * @param file as the user wrote it; a relative path starts from the sweep file's folder
     * @param add the names that are added where the file lacks them
     * @param inputs the names that a {@code when} or an expression uses, which the file need not have
     */
    record Config(String file, List<String> add, ConfigLoader loader, List<String> inputs) {}

    /** What reads the config file. It matters only for text that OmegaConf would interpolate. */
    enum ConfigLoader {
        /** What the scripts show. */
        AUTO,
        OMEGACONF,
        PLAIN
    }

    /** The argument that a flag becomes when it is true, and when it is false. An empty one is left out. */
    record Flag(String on, String off) {}

    /** The values of {@code objective.allow}. */
    enum Allowance {
        UNUSED_PARAMETERS,
        SHARED_OUTPUT,
        LITERAL_ARGUMENTS,
        PINNED_VARIABLES
    }
}
