package org.blocktune.cli.sweepfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.blocktune.cli.sweepfile.Samples.SPACE;
import static org.blocktune.cli.sweepfile.Samples.read;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.blocktune.coordinator.Sweep;
import org.blocktune.model.BadInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class SettingsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            optimizer: genetic                          | optimizer.population=30    | /optimizer           | {"type":"genetic","population":30}
            optimizer: {type: genetic, population: 8}   | optimizer=random           | /optimizer           | {"type":"random"}
            optimizer: {type: genetic, generations: 3}  | trials=7                   | /trials              | 7
            optimizer: {type: genetic, generations: 3}  | optimizer.population=5     | /trials              | 15
            Trials: 9                                   | trials=4                   | /trials              | 4
            pruning: asha                               | pruning.factor=4           | /pruning/factor      | 4.0
            pruning: asha                               | pruning=                   | /pruning             | ``
            seed: 1                                     | space.x.high=2             | /space/x/high        | 2.0
            seed: 1                                     | space.model.kind=[a, no]   | /space/model.kind    | {"type":"choice","values":["a","no"]}
            objective: {class: a.B, args: {n: 1}}       | objective.args.N=2         | /objective/args      | {"n":1,"N":2}
            objective: {command: [sh]}                  | objective.env.A=b=c        | /objective/env       | {"A":"b=c"}
            objective: {command: [sh]}                  | objective.command=ls {x}   | /objective/command   | ["ls","{x}"]
            """)
    void aSettingOverridesTheFile(String line, String setting, String pointer, String json) throws IOException {
        assertThat(read(folder, SPACE + line, setting).sweep().document().at(pointer))
                .hasToString(json);
    }

    @Test
    void changesOneUseOfAnAliasOnly() throws IOException {
        Sweep sweep = read(
                        folder,
                        "space: {a.b: &r {type: int, low: 0, high: 1}, c: *r, d: *r}",
                        "space.a.b.high=5",
                        "space.d=null")
                .sweep();
        assertThat(sweep.parameters()).containsExactly("a.b", "c");
        assertThat(sweep.document().findValuesAsText("high")).containsExactly("5", "1");
    }

    @Test
    void generationsRaiseTheBudgetOfAStoredSweep() throws IOException {
        Sweep sweep = read(folder, SPACE + "optimizer: {type: genetic, population: 4, generations: 2}")
                .sweep();
        Setting generations = Setting.parse("optimizer.generations=5");
        assertThat(Samples.resumed(sweep, List.of(generations)).sweep().search().budget())
                .isEqualTo(20);
        assertThat(Samples.resumed(sweep, List.of(new Setting("--trials", "trials", "9"), generations))
                        .sweep()
                        .search()
                        .budget())
                .isEqualTo(9);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            --set=trials             | --set: found 'trials'. Give key=value
            --set=trails=4           | --set: trails: unknown key. Did you mean 'trials'?
            --set=trails=            | --set: trails: unknown key
            --set=space..low=4       | --set: 'space..low' is no key
            --set=space.x.low.y=4    | --set: space.x.low has no keys
            --set=space.y.high=4     | --set: space.y: 'type' is missing
            --set=first=[{x: 1}      | --set: this is not valid YAML
            --trials=0               | --trials: trials: found '0'. Give a whole number from 1
            --seed=                  | --seed: seed: found nothing
            """)
    void anErrorNamesTheFlag(String argument, String message) throws IOException {
        Sweep sweep = read(folder, SPACE).sweep();
        SettingOptions options = CommandLine.populateCommand(new SettingOptions(), argument);
        assertThatThrownBy(() -> Samples.resumed(sweep, options.settings()))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith(message);
    }
}
