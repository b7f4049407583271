package org.blocktune.cli.init;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.blocktune.cli.author.CheckCommand;
import org.blocktune.worker.command.CommandCheck;
import picocli.CommandLine;

/** Whatever the command, the file of {@code init} passes {@code check}, and its default trial is that command. */
class InitMeaningTest {
    @Property(tries = 30)
    void theDefaultTrialIsWhatWasTyped(@ForAll("arguments") List<List<String>> arguments) throws IOException {
        List<String> typed = new ArrayList<>(List.of("echo", "--alpha=0.25"));
        arguments.forEach(typed::addAll);
        assertThat(byValue(defaultTrial(typed))).isEqualTo(byValue(typed));
    }

    @Example
    void fieldsWithAFormatAreTheScriptsOwn() throws IOException {
        List<String> typed = List.of("echo", "--lr", "0.1", "--filename", "{epoch}-{lr:.2f}-{loss:.3f}");
        assertThat(defaultTrial(typed)).isEqualTo(typed);
    }

    @Example
    void namesThatExpressionsUseAreNoTrouble() throws IOException {
        List<String> typed = List.of("echo", "--model.n-embd", "96", "model.n_head=6", "--in", "2", "--null");
        assertThat(defaultTrial(typed)).isEqualTo(typed);
    }

    @Provide
    Arbitrary<List<List<String>>> arguments() {
        Arbitrary<String> name = Arbitraries.of(("lr weight-decay weight_decay dropout momentum betas batch_size hidden"
                        + " n_head kernel layers gamma optim.lr seed epochs use_x x y on no args config trial folder"
                        + " overrides default")
                .split(" "));
        Arbitrary<String> number = Arbitraries.oneOf(
                Arbitraries.of(
                        ("0 1 2 3 -1 -2 -0 64 100 9999999 0.0 1.0 1. .5 0.8 0.99 0.9999999999999999 -0.5 1e-8 1E-3"
                                        + " 1e3 2.5e+2 1e-25 1e-400 1e400 0.10000000000000000001 12345678901234567890 007")
                                .split(" ")),
                Arbitraries.doubles().between(-3, 3).ofScale(4).map(String::valueOf));
        Arbitrary<List<String>> numbers = number.list().ofMinSize(1).ofMaxSize(3);
        Arbitrary<String> value = Arbitraries.oneOf(
                number,
                numbers.map(items -> "[" + String.join(",", items) + "]"),
                numbers.map(items -> String.join(",", items)),
                Arbitraries.of("true", "False", "TRUE", "null", "None", "adam", "a b", "", "it's", "${a.b}", "[]"));
        return Arbitraries.oneOf(
                        name.map(key -> List.of("--" + key)),
                        Combinators.combine(name, value).as((key, text) -> List.of("--" + key, text)),
                        Combinators.combine(Arbitraries.of("--", "", "+", "++", "~"), name, value)
                                .as((sign, key, text) -> List.of(sign + key + "=" + text)),
                        Combinators.combine(name, numbers)
                                .as((key, items) -> Stream.concat(Stream.of("--" + key), items.stream())
                                        .toList()),
                        value.map(List::of))
                .list()
                .ofMaxSize(10);
    }

    private static List<String> defaultTrial(List<String> command) throws IOException {
        Path folder = Files.createTempDirectory("init");
        Path file = folder.resolve("sweep.yaml");
        try {
            assertThat(run(new InitCommand(), Stream.concat(Stream.of("-o", file.toString()), command.stream())))
                    .doesNotContain("warning");
            List<String> lines =
                    run(new CheckCommand(), Stream.of(file.toString())).lines().toList();
            return CommandCheck.split(lines.get(lines.indexOf("Its command:") + 1));
        } finally {
            Files.deleteIfExists(file);
            Files.delete(folder);
        }
    }

    private static String run(Object command, Stream<String> arguments) {
        StringWriter output = new StringWriter();
        PrintWriter writer = new PrintWriter(output, true);
        int status = new CommandLine(command).setOut(writer).setErr(writer).execute(arguments.toArray(String[]::new));
        assertThat(status).as(output.toString()).isZero();
        return output.toString();
    }

    /** The words with each number as the double that a script reads, since a trial gets 1e-3 as 0.001. */
    private static List<String> byValue(List<String> words) {
        return words.stream()
                .map(word -> Numbers.NUMBER
                        .matcher(word)
                        .replaceAll(number -> String.valueOf(Double.parseDouble(number.group()) + 0.0)))
                .toList();
    }
}
