package org.blocktune.worker.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.blocktune.model.BadInputException;
import org.blocktune.model.objective.ObjectiveSpec.Command;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Words are parted by spaces, and {@code ·} is a space within a word. */
class CommandMistakesTest {
    private static final ParameterNames PARAMETERS =
            new ParameterNames(List.of("lr", "m"), List.of("m"), Set.of(), Set.of(), List.of(), Map.of());

    @TempDir
    Path folder;

    private Command command(String words) {
        return Commands.of(
                folder,
                Stream.of(words.split(" ")).map(word -> word.replace('·', ' ')).toArray(String[]::new));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "train --lr {lr};never given m",
                "train {args} --tag {lr:.4f};no format",
                "train {args} --output_dir out;every trial would write",
                "train --lr {lr} --betas {m} 0.999;one of several values",
                "train {args} && echo;no shell runs",
                "train --lr·{lr} --m {m};as one argument"
            })
    void refusesWhatWouldMisleadTheSweep(String words, String cause) {
        assertThatThrownBy(() -> CommandCheck.checkMeaning(command(words), PARAMETERS))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "train {args} --output_dir {trial_dir};",
                "bash -c train·{args}·&&·echo·$HOME/x;",
                "train --sep > {args};",
                "train;never given a parameter",
                "train {args} --name $USER;no shell runs",
                "python3 gone.py {args};there is no file"
            })
    void atMostWarnsOfTheRest(String words, String warning) {
        CommandCheck.checkMeaning(command(words), PARAMETERS);
        List<String> warnings = CommandCheck.warnings(command(words), PARAMETERS);
        if (warning == null) {
            assertThat(warnings).isEmpty();
        } else {
            assertThat(warnings).singleElement().asString().contains(warning);
        }
    }
}
