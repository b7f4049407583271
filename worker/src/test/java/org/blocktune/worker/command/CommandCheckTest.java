package org.blocktune.worker.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.blocktune.model.BadInputException;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.objective.ObjectiveSpec.Command;
import org.blocktune.worker.output.UserPattern;
import org.blocktune.worker.value.ValueText;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandCheckTest {
    private static final List<String> PARAMETERS = List.of("lr", "name", "momentum");

    @TempDir
    Path folder;

    private List<String> expand(String... words) {
        Map<String, Object> params = new LinkedHashMap<>();
        params.put("lr", 1e-5);
        params.put("name", "$1 {lr}");
        Command command = Commands.of(folder, words);
        CommandCheck.checkTemplate(command, PARAMETERS);
        return CommandCheck.expand(command, PARAMETERS, new Attempt(7, 1, 0, params), Path.of("/runs/7"));
    }

    private static void refused(ThrowingCallable call, String... parts) {
        assertThatThrownBy(call).isInstanceOf(BadInputException.class).hasMessageContainingAll(parts);
    }

    private void refusedProgram(Command command, String... parts) {
        refused(() -> CommandCheck.checkProgram(command), parts);
    }

    @Test
    void splitsAsAShellWould() {
        assertThat(CommandCheck.split("a  'b | c' \"d \\\" \\n\" e\\ f '' g\\\n  --x={lr}#1 # why\n$HOME *"))
                .containsExactly("a", "b | c", "d \" \\n", "e f", "", "g", "--x={lr}#1", "$HOME", "*");
        refused(() -> CommandCheck.split("echo 'open"), "never closes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a | b", "a > log", "a 2>&1", "a < in", "a && b", "a; b", "a $(b)", "a `b`"})
    void refusesWhatNeedsAShellAndShowsHowToAskForOne(String text) {
        refused(() -> CommandCheck.split(text), "[bash, -c, '" + text + "']");
    }

    @Test
    void aShellReadsQuotedWordsBackAsTheyWere() throws IOException {
        List<String> words = List.of("a=1", "", "it's", "$(x) \"y\" \\ *", "~", "#", "\033[2J'\\\n\u009b1");
        String line = CommandCheck.quote(words);
        assertThat(line).doesNotContainPattern("\\p{Cc}");
        Process bash = new ProcessBuilder("sh", "-c", ShellWords.SET_NEWLINE + "; printf '%s|' " + line).start();
        assertThat(new String(bash.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .isEqualTo(String.join("|", words) + "|");
    }

    @Test
    void fillsPlaceholdersOnce() {
        assertThat(expand("run", "{name}", "{trial_dir}/m-{trial}", "{\"a\":{\"lr\":{lr}}}", "{args}", "{folder}"))
                .containsExactly(
                        "run",
                        "$1 {lr}",
                        "/runs/7/m-7",
                        "{\"a\":{\"lr\":0.00001}}",
                        "--lr=0.00001",
                        "--name=$1 {lr}",
                        folder.toString());
    }

    @Test
    void theUsersOwnBracesPassThrough() {
        String[] words = {
            "run", "${HOME}", "${lr}", "{print $1}", "{print}", "{}", "a{3}", "{a,b}", "{\"a\": {\"b\": 1}}"
        };
        assertThat(expand(words)).containsExactly(words);
        assertThat(expand("run", "{{lr}}", "{{other}}")).containsExactly("run", "{lr}", "{other}");
    }

    @Test
    void anInactiveParameterTakesItsOptionWithIt() {
        assertThat(expand(
                        "run",
                        "--m",
                        "{momentum}",
                        "--m={momentum}",
                        "opt.m={momentum}",
                        "x",
                        "{momentum}",
                        "a{momentum}"))
                .containsExactly("run", "x", "", "a");
    }

    @ParameterizedTest
    @CsvSource({
        "-1e-5,-0.00001",
        "3,3.0",
        "2e23,200000000000000000000000.0",
        "0,0.0",
        "1e-300,1.0e-300",
        "1e300,1.0e+300"
    })
    void writesRealsThatArgparseAndYamlTakeForNumbers(double value, String text) {
        assertThat(ValueText.plain(value)).isEqualTo(text);
    }

    @Test
    void refusesABadTemplate() {
        refused(() -> expand("run", "--lr={rate}"), "{rate}", "{lr}", "{{rate}}");
        refused(() -> expand("sh", "-c", "run {args}"), "whole argument");
        refused(() -> expand("{args}"), "no program");
        Command plain = Commands.of(folder, "run", "{trial}");
        refused(() -> CommandCheck.checkTemplate(plain, List.of("trial")), "Rename");
        refused(() -> CommandCheck.checkTemplate(Commands.with(Map.of("A", "{b}"), plain), PARAMETERS), "{b}");
        refused(() -> CommandCheck.checkTemplate(Commands.with(Map.of("A=", ""), plain), PARAMETERS), "A=");
        refused(() -> UserPattern.compile("("), "Unclosed");
        refused(() -> UserPattern.compile("\\d+"), "no group");
    }

    @Test
    void listsThePlaceholdersThatAreParameters() {
        assertThat(CommandCheck.placeholders(List.of("{b}", "{a}-{b}", "{trial}", "${C}", "{{d}}")))
                .containsExactly("b", "a");
    }

    @Test
    void refusesAProgramThatCannotRun() throws IOException {
        Path script = Files.writeString(folder.resolve("train.sh"), "#!/bin/sh\r\n");
        refusedProgram(Commands.of(folder, "no-such-program"), "no-such-program", "PATH");
        refusedProgram(Commands.of(folder, "train.sh"), "./train.sh");
        refusedProgram(Commands.of(folder, "A=1", "sh"), "objective.env");
        refusedProgram(Commands.of(folder, "./other.sh"), "does not exist");
        refusedProgram(Commands.of(folder, "./train.sh"), "chmod +x");
        refusedProgram(Commands.in("data", Commands.of(folder, "sh")), "data", "objective.workdir");
        assertThat(script.toFile().setExecutable(true)).isTrue();
        refusedProgram(Commands.of(folder, "./train.sh"), "carriage return");
        Files.writeString(script, "#!/no/such/python -u\n");
        refusedProgram(Commands.of(folder, "./train.sh"), "/no/such/python,");

        Files.writeString(script, "#!/bin/sh\n");
        CommandCheck.checkProgram(Commands.in("{trial_dir}", Commands.of(folder, "./train.sh")));
        CommandCheck.checkProgram(Commands.with(Map.of("PATH", "{folder}"), Commands.of(folder, "train.sh")));
        CommandCheck.checkProgram(Commands.of(folder, "./{name}"));
    }
}
