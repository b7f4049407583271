package org.blocktune.cli.sweepfile;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;
import org.blocktune.model.BadInputException;
import org.blocktune.model.Json;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.optimizer.space.ChoiceParameter;

class SweepFilePropertiesTest {
    private Path folder;

    @BeforeProperty
    void makeFolder() throws IOException {
        folder = Files.createTempDirectory("sweep");
    }

    @AfterProperty
    void removeFolder() throws IOException {
        Files.deleteIfExists(folder.resolve("sweep.yaml"));
        Files.delete(folder);
    }

    @Property(seed = "1", tries = 200)
    void valuesSurviveTheFileAndTheDocument(@ForAll("values") List<Object> values, @ForAll long seed)
            throws IOException {
        Map<String, Object> args = Map.of("list", values, "map", Map.of("one", values.get(0)));
        byte[] json = Json.MAPPER.writeValueAsBytes(Map.of(
                "objective", Map.of("class", "a.B", "args", args),
                "space", Map.of("c", values, "d", Map.of("values", values, "when", Map.of("c", values.get(0)))),
                "first", Map.of("c", values.get(0), "d", values.get(values.size() - 1)),
                "seed", seed));
        SweepFile file = Samples.read(folder, json);
        assertThat(file.sweep().space().parameter("c"))
                .isEqualTo(new ChoiceParameter(
                        "c", List.copyOf(values), values.stream().allMatch(Number.class::isInstance), Map.of()));
        assertThat(((ObjectiveSpec.JavaClass) file.sweep().objective()).args()).isEqualTo(args);
        assertThat(file.sweep().seed()).isEqualTo(seed);
        Samples.assertRoundTrip(file);
    }

    @Provide
    Arbitrary<List<Object>> values() {
        Arbitrary<Object> value = Arbitraries.oneOf(
                Arbitraries.of("no", "010", "null", "", "1e5", "true", "{x}", "a: b", "*a", " a ", "😀"),
                Arbitraries.strings()
                        .withCharRange('\1', '~')
                        .withCharRange('¡', 'ӿ')
                        .ofMaxLength(8),
                Arbitraries.longs(),
                Arbitraries.longs()
                        .map(Double::longBitsToDouble)
                        .filter(real -> Double.isFinite(real) && real != Math.rint(real)),
                Arbitraries.of(true, false));
        return value.list().uniqueElements().ofMinSize(1).ofMaxSize(5);
    }

    @Property(seed = "2", tries = 500)
    void anyBytesGiveASweepOrAClearError(@ForAll byte[] bytes) throws IOException {
        isAccepted(bytes);
    }

    @Property(seed = "3", tries = 1500)
    @StatisticsReport(StatisticsReport.StatisticsReportMode.OFF)
    void anyDamageGivesASweepOrAClearError(@ForAll("damaged") String text) throws IOException {
        Statistics.collect(isAccepted(text.getBytes(StandardCharsets.UTF_8)));
        Statistics.coverage(seen -> {
            seen.check(true).count(count -> count > 30);
            seen.check(false).count(count -> count > 30);
        });
    }

    private record Edit(int at, int cut, String put) {}

    @Provide
    Arbitrary<String> damaged() {
        Arbitrary<String> put = Arbitraries.oneOf(
                Arbitraries.of(
                        "",
                        "\n",
                        "\n  ",
                        ": ",
                        "- ",
                        "? ",
                        "&a ",
                        "*a",
                        "<<: ",
                        "!!str ",
                        "!",
                        "|",
                        ">9",
                        "---\n",
                        "%YAML 9.9\n",
                        "\"\\U",
                        "\"\\UFFFFFFFF\"",
                        "\"\\0\"",
                        "e999",
                        "e-999",
                        "99999999999999999999",
                        "null",
                        "[]",
                        "{}",
                        "😀"),
                Arbitraries.strings().withChars("{}[],:#'\"\\-.019e \t\0").ofMaxLength(3));
        return Combinators.combine(
                        Arbitraries.integers()
                                .between(0, Samples.FULL.length())
                                .withDistribution(RandomDistribution.uniform()),
                        Arbitraries.integers().between(0, 6),
                        put)
                .as(Edit::new)
                .list()
                .ofMinSize(1)
                .ofMaxSize(2)
                .map(edits -> {
                    StringBuilder text = new StringBuilder(Samples.FULL);
                    for (Edit edit : edits) {
                        int at = Math.min(edit.at(), text.length());
                        text.replace(at, at + edit.cut(), edit.put());
                    }
                    return text.toString();
                });
    }

    private boolean isAccepted(byte[] bytes) throws IOException {
        SweepFile file;
        try {
            file = Samples.read(folder, bytes);
        } catch (BadInputException e) {
            assertThat(e.getMessage())
                    .startsWith(folder.resolve("sweep.yaml").toString())
                    .doesNotContain("\n", "Exception");
            return false;
        }
        Samples.assertRoundTrip(file);
        return true;
    }
}
