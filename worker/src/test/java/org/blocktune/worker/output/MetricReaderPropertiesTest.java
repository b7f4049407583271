package org.blocktune.worker.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class MetricReaderPropertiesTest {
    @Provide
    Arbitrary<byte[]> noise() {
        Arbitrary<String> token = Arbitraries.of(
                "loss",
                "step",
                "Epoch ",
                "=",
                ":",
                " ",
                "\"",
                "'",
                "{",
                "}",
                "[",
                "]\t",
                "1",
                "/",
                ".",
                "e",
                "-",
                "nan",
                "\r",
                "\n",
                "\b",
                "\033",
                "\033[",
                "\033]",
                "│",
                "9".repeat(500),
                "tensor(");
        return Arbitraries.oneOf(
                Arbitraries.bytes().array(byte[].class).ofMaxSize(2000),
                token.list().ofMaxSize(200).map(list -> String.join("", list).getBytes(StandardCharsets.UTF_8)));
    }

    @Provide
    Arbitrary<Double> reals() {
        return Arbitraries.oneOf(
                Arbitraries.doubles().between(-1000, 1000).ofScale(9),
                Arbitraries.longs()
                        .map(seed -> Double.longBitsToDouble(new Random(seed).nextLong()))
                        .filter(Double::isFinite));
    }

    @Provide
    Arbitrary<String> shapes() {
        return Arbitraries.of(
                "loss=%s",
                "{\"step\": 3, \"loss\": %s}",
                "50/50 - 1s - 4ms/step - loss: %s - val_loss: 7",
                "\rEpoch 3: 100%%|███| 9/9 [00:02<00:00, 4.2it/s, v_num=0, loss=%s]",
                "{'loss': %s, 'grad_norm': 1.5, 'epoch': 0.5}",
                "[7]\tloss:%s\teval-loss:7");
    }

    @Property(seed = "1", tries = 400)
    void aValueIsReadExactlyAfterAnyBytesInAnyChunks(
            @ForAll("noise") byte[] noise,
            @ForAll("shapes") String shape,
            @ForAll("reals") double value,
            @ForAll boolean asWritten,
            @ForAll @IntRange(min = 1, max = 64) int chunk) {
        String line = "\n"
                + shape.formatted(
                        asWritten ? new BigDecimal(Double.toString(value)).toString() : Double.toString(value));
        Transcript transcript =
                new Transcript("loss").feed(noise, chunk).feed(line.getBytes(StandardCharsets.UTF_8), chunk);
        assertThat(transcript.end()).isEqualTo(value);
    }

    @Property(seed = "2", tries = 300)
    void chunksChangeNothing(@ForAll("noise") byte[] noise, @ForAll @IntRange(min = 1, max = 64) int chunk) {
        Transcript whole = new Transcript("loss").feed(noise, 1 << 20);
        Transcript pieces = new Transcript("loss").feed(noise, chunk);
        assertThat(String.valueOf(pieces.end())).isEqualTo(String.valueOf(whole.end()));
        assertThat(pieces.reports).isEqualTo(whole.reports);
    }

    /** The offsets cover each place where a piece of a long line starts, ends, or hands over to the next. */
    @Property(seed = "3", tries = 200)
    void aLongLineCutsNoNameAndNoNumber(
            @ForAll @IntRange(max = 2) int margins, @ForAll @IntRange(min = 1, max = 30) int before) {
        String padding = ".".repeat(LineSplitter.CAPACITY - 1024 * margins - before);
        Transcript transcript =
                new Transcript("loss").feed(padding + "step=1 loss=0.123456 val_loss=7" + ".".repeat(70_000));
        assertThat(transcript.end()).isEqualTo(0.123456);
        assertThat(transcript.reports).isSubsetOf(List.of("1.0:0.123456"));
    }
}
