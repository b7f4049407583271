package org.blocktune.cli.writing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.blocktune.cli.sweepfile.SweepFile;
import org.blocktune.coordinator.Sweep;
import org.blocktune.optimizer.space.NullValue;
import org.junit.jupiter.api.Test;

class YamlTextTest {
    @Property(tries = 300)
    void theParserReadsBackAnyValueAndNoCommentAddsAKey(@ForAll("values") Object value, @ForAll("texts") String text) {
        ParameterLine line = ParameterLine.choice("x", List.of(value)).withComment(text + "\ntrials: 7");
        String file = YamlText.comment("", text + "\rtrials: 7\u2028trials: 7") + "space:\n"
                + ParameterLine.text(List.of(line));
        Sweep sweep = SweepFile.ofText(file, Path.of("s.yaml")).sweep();
        assertThat(sweep.space().parameter("x").valueAt(0)).isEqualTo(value);
        assertThat(sweep.plannedTrials()).isNotEqualTo(7);
    }

    @Test
    void spellsValuesAsAPersonWould() {
        assertThat(YamlText.value(
                        List.of(1e-5, 0.001, 2.5e-7, 100.0, 1e20, 3L, "adam", "--lr", "no", "1", NullValue.NULL)))
                .isEqualTo("[1e-5, 0.001, 2.5e-7, 100.0, 1e20, 3, adam, --lr, \"no\", \"1\", null]");
    }

    @Provide
    Arbitrary<String> texts() {
        Arbitrary<String> pieces = Arbitraries.of(
                "a", "1", "0", "e", "-", ".", "..", " ", ":", "#", ",", "\"", "'", "\\", "\n", "\t", "{", "}", "[", "(",
                "$", "~", "null", "True", "\u0085", "\u00a0", "\u001b", "\ufeff", "\u201c", "\u201d", "é", "😀", "<<",
                "---");
        return pieces.list().ofMaxSize(5).map(list -> String.join("", list));
    }

    @Provide
    Arbitrary<Object> values() {
        Arbitrary<Object> reals = Arbitraries.longs()
                .map(Double::longBitsToDouble)
                .filter(Double::isFinite)
                .map(real -> real + 0.0);
        Arbitrary<Object> scalars =
                Arbitraries.oneOf(texts(), reals, Arbitraries.longs(), Arbitraries.of(true, false, NullValue.NULL));
        return Arbitraries.oneOf(scalars, scalars.list().ofMaxSize(3));
    }
}
