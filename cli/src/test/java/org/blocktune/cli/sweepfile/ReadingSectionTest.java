package org.blocktune.cli.sweepfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.blocktune.coordinator.Sweep;
import org.blocktune.model.BadInputException;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;
import org.blocktune.model.objective.ObjectiveSpec.Restarts;
import org.blocktune.model.sweep.CodeVersions;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.worker.command.CodeFingerprint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReadingSectionTest {
    @TempDir
    Path folder;

    private SweepFile read(String objective, String more) throws IOException {
        return Samples.read(
                folder,
                "space: {x: [1, 2], y: [1, 2]}\nobjective:\n  command: [echo, \"{args}\", params_conf.json]\n  "
                        + objective.replace("; ", "\n  ") + "\n" + more);
    }

    private SweepSettings settings(Sweep sweep) {
        return sweep.settings(1, folder, List.of(), CodeVersions.NONE);
    }

    @Test
    void readsTheKeysAndKeepsThemForAResume() throws IOException {
        SweepFile file = read("read: \"{trial_dir}/*.csv\"; reduce: {Mean-Of-Last: 5}", "record: [a, b, a]");
        assertThat(file.sweep().command().reading())
                .isEqualTo(new ReadingRules(List.of("{trial_dir}/*.csv"), null, null, false, 5, Restarts.AUTO));
        assertThat(Samples.resumed(file.sweep(), List.of()).sweep().recorded()).containsExactly("a", "b");
        assertThat(Samples.resumed(file.sweep(), List.of()).sweep().objective())
                .isEqualTo(file.sweep().objective());
    }

    @Test
    void aChangeOfRecordKeepsTheCurve() throws IOException {
        SweepSettings before = settings(read("step: it", "").sweep());
        assertThat(settings(read("step: it", "record: a").sweep()).readsSameCurveAs(before))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
        read: m.csv # # sweep.yaml:4: objective.read: every trial would read m.csv
        read: ["{trial_dir}/a.csv", "{x}/m.csv"] # # objective.read[1]: every trial would read {x}/m.csv
        read: "{trial_dir}/../m.csv" # # every trial would read
        read: "{folder}/m.csv"; workdir: "{trial_dir}" # # every trial would read
        read: "{trial_dir}/m.csv"; pattern: '(.*)' # # sweep.yaml:5: objective.pattern: it finds the metric in the output
        read: "{trail_dir}/m.csv" # # objective.read: the placeholder {trail_dir} names no parameter
        read: "{trial_dir}/{x:.2f}.csv" # # a placeholder takes no format
        read: "{trial_dir}/*.{csv,json}" # # Give a list of paths
        read: "$OUT/{trial}/m.csv" # # $NAME is not expanded
        read: "{trial_dir}/[z-a].csv" # # this is no valid glob
        read: "out/{seed}/m.csv" # repeats: 2 # they would share out/{seed}/m.csv
        read: "out/{x}-{y}/m.csv" # confirm: true # they would share out/{x}-{y}/m.csv
        read: {file: m.csv} # # a path, in quotes
        read: [] # # give from 1 to 100 paths
        reduce: mean_of_last # # with the braces, {mean_of_last: 5}
        reduce: {mean_of_last: 0} # # objective.reduce.mean_of_last: found '0'. Give a whole number from 1 to 10000
        reduce: {mean_of_lsat: 3} # # Did you mean 'mean_of_last'?
        record: [a] # # It belongs at the top level
        step: it # record: a, b # Give a list in brackets
        step: it # record: {a: max} # record: found a map
        """)
    void refuses(String objective, String more, String error) {
        assertThatThrownBy(() -> read(objective, Objects.requireNonNullElse(more, ""))
                        .checks()
                        .checkRunnable(true))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(error);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "read: m.csv; workdir: \"{trial_dir}\"",
                "read: \"out/{trial}/m.csv\"",
                "read: \"out/{x}-{y}/m.csv\"",
                "read: {trial_dir}",
                "read: m.csv; allow: [shared_output]"
            })
    void acceptsAPathThatIsATrialsOwnOrIsAllowed(String objective) {
        assertThatCode(() -> read(objective, "").checks().checkRunnable(true)).doesNotThrowAnyException();
    }

    @Test
    void aJavaClassReadsNoFiles() {
        assertThatThrownBy(() -> Samples.read(folder, Samples.SPACE + "objective: {class: a.B, read: m.csv}"))
                .hasMessageContaining("objective.read: it goes with 'command'");
    }

    @Test
    void theFilesAreNoPartOfTheCode() throws IOException {
        Files.writeString(folder.resolve("params_conf.json"), "{}");
        assertThat(CodeFingerprint.of(read("step: it", "").sweep().command()).current())
                .isNotNull();
        assertThat(CodeFingerprint.of(read("read: \"*_conf.json\"", "").sweep().command())
                        .current())
                .isNull();
    }
}
