package org.blocktune.worker.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.blocktune.model.BadInputException;
import org.blocktune.model.FileAccess;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.objective.ObjectiveSpec.Command;
import org.blocktune.model.objective.ObjectiveSpec.Config;
import org.blocktune.model.objective.ObjectiveSpec.ConfigLoader;
import org.blocktune.model.objective.ObjectiveSpec.StartRules;
import org.blocktune.model.secret.Secrets;
import org.blocktune.worker.command.RerunLine.ConfigSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrialConfigTest {
    private static final String BASE = "lr: 1\noptim: {wd: 2}\n";

    @TempDir
    Path folder;

    private Path base;
    private Path trial;
    private Config config = new Config("base.yaml", List.of(), ConfigLoader.AUTO, List.of("steps"));

    @BeforeEach
    void writeBase() throws IOException {
        base = Files.writeString(folder.resolve("base.yaml"), BASE);
        trial = folder.resolve("trial");
    }

    private Command command(String line) {
        return Commands.with(
                new StartRules(false, Set.of(), Map.of(), Map.of(), config), Commands.of(folder, Commands.words(line)));
    }

    private TrialConfig config(String line, String... names) {
        return TrialConfig.of(new CommandTemplate(command(line), List.of(names)))
                .orElseThrow();
    }

    private static ParameterNames constants(Map<String, Object> values) {
        return new ParameterNames(List.copyOf(values.keySet()), List.of(), Set.of(), Set.of(), List.of(), values);
    }

    private void check(String line, Map<String, Object> values) {
        CommandCheck.checkTemplate(command(line), constants(values).all());
        ConfigCheck.checkTemplate(command(line), constants(values).all());
        ConfigCheck.checkFile(command(line), constants(values));
        CommandCheck.checkMeaning(command(line), constants(values));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            run {config};                     lr: 7
            run {config} --lr {lr};           lr: 1
            sh -c run·{config}·lr={lr};       lr: 1
            run {config} betas=[{lr},0.9];    lr: 1
            run {config} --name run-{lr};     lr: 7
            run {config} --run_name {lr};     lr: 7
            run {config} --run_name lr={lr};  lr: 7
            run {config} dir=out/lr={lr};     lr: 7
            """)
    void aValueIsWrittenUnlessAnArgumentPassesIt(String line, String expected) {
        assertThat(config(line, "lr", "optim.wd", "steps")
                        .copy(Map.of("lr", 7L, "steps", 9L))
                        .text())
                .isEqualTo(expected + "\noptim: {wd: 2}\n");
    }

    @Test
    void argsAndOverridesPassWhatTheFileLacks() {
        Attempt attempt = new Attempt(0, 1, 0, Map.of("lr", 7L, "optim", "sgd"));
        List<String> names = List.of("lr", "optim");
        assertThat(CommandCheck.expand(command("run {config} {args}"), names, attempt, Path.of("/r")))
                .containsExactly("run", "/r/blocktune-config/base.yaml", "--optim=sgd");
        assertThat(CommandCheck.expand(command("run -cn {config} {overrides}"), names, attempt, Path.of("/r")))
                .containsExactly(
                        Commands.words("run --config-path /r/blocktune-config --config-name base.yaml --config-dir "
                                + folder + " optim=sgd"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            run {config};     optim.wdd;  The nearest is optim.wd. To add it on purpose, write config: {file: base.yaml, add: [optim.wdd]}
            run {config};     optim;      a whole section
            run base.yaml;    lr;         never gets the trial's copy
            run {config};     config;     Rename the parameter
            run -cp conf -cn {config} {overrides}; lr; with no other
            """)
    void isRefusedBeforeAnyTrial(String line, String name, String message) {
        assertThatThrownBy(() -> check(line, Map.of(name, 1L)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aNameIsAddedOnPurposeWhereItIsActive() {
        config = new Config("base.yaml", List.of("optim.m"), ConfigLoader.AUTO, List.of());
        check("run {config}", Map.of("optim.m", 1L));
        assertThat(config("run {config}", "optim.m")
                        .copy(Map.of("optim.m", 0.9))
                        .text())
                .contains("{wd: 2, m: 0.9}");
        assertThat(config("run {config}", "optim.m").copy(Map.of()).text()).isEqualTo(BASE);
        assertThatThrownBy(() -> check("run {config}", Map.of("lr", 1L))).hasMessageContaining("'add' has optim.m");
    }

    @Test
    void thePlaceholderNeedsAFile() {
        assertThatThrownBy(() -> CommandCheck.checkTemplate(Commands.of(folder, "run", "{config}"), List.of()))
                .hasMessageContaining("config: base.yaml");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            from omegaconf import OmegaConf;     AUTO;       "\\\\${a}"
            yaml.safe_load(f);                   AUTO;       "${a}"
            import omegaconf, yaml.safe_load(f); PLAIN;      "${a}"
            yaml.safe_load(f);                   OMEGACONF;  "\\\\${a}"
            """)
    void interpolationIsEscapedOnlyForOmegaConf(String script, ConfigLoader loader, String expected)
            throws IOException {
        Files.writeString(folder.resolve("t.py"), script);
        config = new Config("base.yaml", List.of(), loader, List.of());
        assertThat(config("./t.py {config}", "lr").copy(Map.of("lr", "${a}")).text())
                .startsWith("lr: " + expected + "\n");
    }

    @Test
    void whereTheLoaderIsUnclearInterpolationIsRefused() throws IOException {
        Files.writeString(folder.resolve("t.py"), "import omegaconf\nyaml.safe_load(f)");
        check("./t.py {config}", Map.of("lr", "plain text"));
        assertThatThrownBy(() -> check("./t.py {config}", Map.of("lr", "${a}")))
                .hasMessageContaining("loader: omegaconf");
    }

    @Test
    void aHydraGroupThatWouldOverrideAValueIsRefused() throws IOException {
        Files.writeString(base, "defaults:\n- _self_\n- optim: sgd\n" + BASE);
        assertThatThrownBy(() -> check("app --config-name {config}", Map.of("optim.wd", 1L)))
                .hasMessageContaining("Put _self_ last");
        assertThat(CommandCheck.warnings(command("app --config-name {config}"), constants(Map.of("lr", 1L))))
                .singleElement()
                .asString()
                .contains("after _self_");
    }

    @Test
    void anAnchorAndAnIncludedFileGetAWarning() throws IOException {
        Files.writeString(base, "_base_: other.yaml\nlr: &lr 1\nmax_lr: *lr");
        Files.writeString(folder.resolve("other.yaml"), "");
        assertThat(CommandCheck.warnings(command("run {config}"), constants(Map.of("lr", 1L))))
                .satisfiesExactly(
                        anchor -> assertThat(anchor).contains("aliases keep the file's value"),
                        included -> assertThat(included).contains("names other.yaml"));
    }

    @Test
    void ranksThatWriteAtOnceLeaveOneCopyAsPrivateAsTheBase() throws IOException {
        Files.setPosixFilePermissions(base, PosixFilePermissions.fromString("rw-------"));
        IntStream.range(0, 8).parallel().forEach(rank -> write(config("run {config}", "lr")));
        Path copy = trial.resolve("blocktune-config/base.yaml");
        assertThat(copy.getParent().toFile().list()).containsExactly("base.yaml");
        assertThat(copy).content().startsWith("lr: 7\n");
        assertThat(Files.getPosixFilePermissions(copy)).isEqualTo(Files.getPosixFilePermissions(base));
    }

    @Test
    void aLaterAttemptGetsTheBaseFileAsItIsThen() throws IOException {
        TrialConfig made = config("run {config}", "lr");
        write(made);
        Files.writeString(base, "lr: 1\nnew: 2");
        write(made);
        assertThat(trial.resolve("blocktune-config/base.yaml")).hasContent("lr: 7\nnew: 2");
        Files.writeString(base, "rate: 1");
        assertThatThrownBy(() -> write(made)).hasMessageContaining("lr is not in base.yaml");
    }

    @Test
    void theBaseFileIsPartOfTheFingerprintWhateverItsNameAndEncoding() throws IOException {
        config = new Config("results.json", List.of(), ConfigLoader.AUTO, List.of());
        Path file = Files.writeString(folder.resolve("results.json"), "{\"a\": 1}", StandardCharsets.UTF_16);
        CodeFingerprint code = CodeFingerprint.of(command("run {config}"));
        String before = code.current().fingerprint(Set.of());
        Files.writeString(file, "{\"a\": 2}", StandardCharsets.UTF_16);
        assertThat(code.current().fingerprint(Set.of())).isNotEqualTo(before);
    }

    @Test
    void theRerunLineRebuildsTheCopy() throws IOException {
        String text = "lr: 1\n\nnote: \"it's $HOME\\t%s\"\npassword: hunter2hunter2\n";
        Files.writeString(base, text);
        write(config("cat {config}", "lr"));
        Secrets secrets = new Secrets();
        for (ConfigSource source : List.of(
                new ConfigSource.BaseFile(secrets),
                new ConfigSource.OwnCopy(trial.resolve("blocktune-config/base.yaml")))) {
            String line = RerunLine.of(
                    command("cat {config}"), List.of("lr"), new Attempt(0, 1, 0, Map.of("lr", 7L)), 1, source);
            Files.writeString(base, "edited: true");
            ProcessBuilder shell = new ProcessBuilder("sh", "-c", line).directory(folder.toFile());
            shell.environment().putAll(secrets.values());
            assertThat(line).doesNotContain("hunter2");
            assertThat(shell.start().getInputStream()).hasContent(text.replace("lr: 1", "lr: 7"));
        }
    }

    private void write(TrialConfig made) {
        try {
            made.write(Map.of("lr", 7L), trial, FileAccess.EVERYONE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
