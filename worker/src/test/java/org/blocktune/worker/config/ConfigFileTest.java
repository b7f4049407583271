package org.blocktune.worker.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.blocktune.model.BadInputException;
import org.blocktune.optimizer.space.NullValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the tables, {@code ¶} is a line break. */
class ConfigFileTest {
    @TempDir
    Path folder;

    private ConfigFile file(String extension, String text) throws IOException {
        return ConfigFile.read(Files.writeString(folder.resolve("base." + extension), text.replace('¶', '\n')));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            yaml; a: 1e-3 # why¶b: no¶c: ${a}¶;             a;        a: 7 # why¶b: no¶c: ${a}¶
            yaml; e: 😀😀¶o: {a: 1, b: 2};                  o.a;      e: 😀😀¶o: {a: 7, b: 2}
            yaml; a:¶b: 2;                                  a;        a: 7¶b: 2
            yaml; {a, b: 2};                                a;        {a: 7, b: 2}
            yaml; a: !!float 1¶b: !ref <a>;                 a;        a: 7¶b: !ref <a>
            yaml; a: |¶  text¶¶b: 2;                        a;        a: 7¶¶b: 2
            yaml; a:¶- 1¶- 2¶# next¶b: 2;                   a;        a: 7¶# next¶b: 2
            yaml; a:¶- 1¶- n: 2¶;                           a.1.n;    a:¶- 1¶- n: 7¶
            yaml; a: [[1, 2]];                              a[0][1];  a: [[1, 7]]
            yaml; o:¶  a.b: 1¶  a: {c: 2};                  o.a.b;    o:¶  a.b: 7¶  a: {c: 2}
            yaml; a: &x 1e-3¶b: *x;                         a;        a: 7¶b: 1e-3
            yaml; a: &x 1e-3¶b: *x;                         b;        a: &x 1e-3¶b: 7
            yaml; a: &x¶  n: 1¶  m: no¶b: *x;               a.n;      a: &x¶  n: 7¶  m: no¶b: {n: 1, m: no}
            yaml; a: &x¶  n: 1¶  m: ${y}¶b:¶  <<: *x;       b.n;      a: &x¶  n: 1¶  m: ${y}¶b:¶  <<: {n: 7, m: "${y}"}
            yaml; a: &x {n: 1}¶b: {<<: *x, n: 2};           b.n;      a: &x {n: 1}¶b: {<<: *x, n: 7}
            yaml; o:¶  a: 1 # why¶# next¶b: 2;              o.new;    o:¶  a: 1 # why¶  new: 7¶# next¶b: 2
            yaml; o:¶  a: |+¶    x¶¶b: 2;                   o.new;    o:¶  new: 7¶  a: |+¶    x¶¶b: 2
            yaml; o:¶b: 2;                                  o.on.x;   o: {"on": {x: 7}}¶b: 2
            yaml; o.a: 1;                                   o.b;      o.a: 1¶o.b: 7
            yaml; `# nothing`;                              a;        `# nothing¶{a: 7}¶`
            json; {"a": {"b": "x"}, "c": 1e400, "d": NaN};  a.b;      {"a": {"b": 7}, "c": 1e400, "d": NaN}
            json; {"a": [1.50, 2.50 ]};                     a.1;      {"a": [1.50, 7 ]}
            json; {"a": {}, "b": true};                     a.x.y;    {"a": {"x": {"y": 7}}, "b": true}
            json; {"a": 1¶};                                b;        {"a": 1, "b": 7¶}
            toml; d = 1979-05-27T07:32:00Z¶[o]¶a = 1_0 # c¶; o.a;     d = 1979-05-27T07:32:00Z¶[o]¶a = 7 # c¶
            toml; [[l]]¶n = 0x1¶[[l]]¶n = 0x2¶;             l.1.n;    [[l]]¶n = 0x1¶[[l]]¶n = 7¶
            toml; "a.b" = 1¶c = [1, 2]¶;                    a.b;      "a.b" = 7¶c = [1, 2]¶
            toml; a = 1¶b = ['😀', 18446744073709551615, -1e400]¶; a;  a = 7¶b = ['😀', 18446744073709551615, -1e400]¶
            toml; [o]¶a = 1e-3¶[p]¶;                        o.b;      [o]¶a = 1e-3¶b = 7¶[p]¶
            """)
    void changesOnlyTheNamedKey(String extension, String before, String name, String after) throws IOException {
        assertThat(file(extension, before).with(Map.of(name, 7L))).isEqualTo(after.replace('¶', '\n'));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            yaml; a: 1¶b: [1, 2¶c: 3;        a;    base.yaml:2: this is not valid YAML
            yaml; a:¶\tb: 1;                 a;    base.yaml:2: this is not valid YAML
            yaml; a: 1¶b: 2¶a: 3;            a;    base.yaml:3: the key 'a' is repeated
            yaml; a: 1¶---¶a: 2;             a;    base.yaml:2: a second YAML document
            yaml; a: &x [*x];                a;    base.yaml:1: the alias *x has no anchor
            yaml; a.b: 1¶a: {b: 2};          a.b;  a.b names two values
            yaml; a: 1;                      a.b;  a is a single value
            yaml; a: [1];                    a.1;  a is a list
            yaml; a: [b: 1];                 a.0.c; without changing something else
            json; {"a": 1,¶};                a;    base.json:2: this is not valid JSON
            json; {"a": 1,¶"a": 2};          a;    base.json:2: the key 'a' is repeated
            json; {"a": 1}¶{"a": 2};         a;    base.json:2: a second JSON value
            toml; a = 1¶a = 2;               a;    base.toml:2: this is not valid TOML
            toml; a = 1¶b = text;            a;    base.toml:2: this is not valid TOML
            ini;  a = 1;                     a;    .yaml, .yml, .json or .toml
            """)
    void refusesWithThePlace(String extension, String text, String name, String message) {
        assertThatThrownBy(() -> file(extension, text).with(Map.of(name, 7L)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void refusesWhatIsPastItsLimits() {
        StringBuilder aliases = new StringBuilder("a0: &a0 [1, 1]\n");
        for (int i = 1; i < 40; i++) {
            aliases.append("a%d: &a%d [*a%d, *a%3$d]\n".formatted(i, i, i - 1));
        }
        assertThatThrownBy(() -> file("yaml", aliases.toString())).hasMessageContaining("over a million values");
        assertThatThrownBy(() -> file("yaml", "#".repeat(1 + (1 << 20)))).hasMessageContaining("over 1 MiB");
        for (String extension : List.of("yaml", "json")) {
            assertThatThrownBy(() -> file(extension, "[".repeat(900))).hasMessageContaining("64 levels");
        }
        assertThatThrownBy(() -> file("toml", "a = " + "[".repeat(9000))).isInstanceOf(BadInputException.class);
    }

    @Test
    void anErrorQuotesNoSecret() {
        assertThatThrownBy(() -> file("json", "{\"password\": hunter2hunter2}"))
                .hasMessageContaining("base.json:1")
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"})
    void aByteOrderMarkAndWindowsLineEndsChangeNothing(String charset) throws IOException {
        for (Map.Entry<String, String> clean : Map.of(
                        "yaml", "a: 1\nb: é\n", "json", "{\"a\": 1,\n\"b\": \"é\"}\n", "toml", "a = 1\nb = 'é'\n")
                .entrySet()) {
            Path saved = folder.resolve("saved." + clean.getKey());
            Files.writeString(saved, "\uFEFF" + clean.getValue().replace("\n", "\r\n"), Charset.forName(charset));
            assertThat(ConfigFile.read(saved).with(Map.of("a", 7L)))
                    .isEqualTo(clean.getValue().replace('1', '7'));
        }
    }

    @Test
    void anEncodingIsNotGuessed() throws IOException {
        Path saved = Files.writeString(folder.resolve("a.yaml"), "a: é", Charset.forName("ISO-8859-1"));
        assertThatThrownBy(() -> ConfigFile.read(saved)).hasMessageContaining("Save it as UTF-8");
    }

    @Test
    void nullRemovesAKeyFromTomlAndCannotStandInItsLists() throws IOException {
        ConfigFile file = file("toml", "a = 1¶b = [2]¶");
        assertThat(file.with(Map.of("a", NullValue.NULL))).isEqualTo("b = [2]\n");
        assertThatThrownBy(() -> file.with(Map.of("b.0", NullValue.NULL))).hasMessageContaining("TOML has no null");
        assertThatThrownBy(() -> file.with(Map.of("b", List.of(NullValue.NULL))))
                .hasMessageContaining("TOML has no null");
    }

    @Test
    void aTupleStaysATuple() throws IOException {
        assertThat(file("yaml", "betas: !!python/tuple [0.9, 0.99]").with(Map.of("betas", List.of(0.8, 1e-5))))
                .isEqualTo("betas: !<tag:yaml.org,2002:python/tuple> [0.8, 0.00001]");
    }

    @Test
    void twoNamesCannotSetOneValue() {
        assertThatThrownBy(() -> file("yaml", "a: [1]").with(Map.of("a", List.of(), "a.0", 1L)))
                .hasMessageContaining("a.0 and a would both set");
    }

    @Test
    void findsTheNearestName() throws IOException {
        ConfigFile file = file("yaml", "optim: {lr: 1, weight_decay: 0}¶wd: 1");
        assertThat(file.nearest("optim.weight_decya")).contains("optim.weight_decay");
        assertThat(file.nearest("lr")).contains("optim.lr");
    }
}
