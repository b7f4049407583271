package org.blocktune.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.blocktune.optimizer.space.NullValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParamsTest {
    @Test
    void servesLists() {
        Params params = Params.of(Map.of("units", List.of(64L, 32L), "mixed", List.of(0.5, NullValue.NULL)));
        assertThat(params.integers("units")).containsExactly(64, 32);
        assertThat(params.reals("units")).containsExactly(64, 32);
        assertThat(params.list("mixed")).containsExactly(0.5, null);
        assertThat(params.texts("mixed")).containsExactly("0.5", "null");
        assertThat(Params.parse("units=[64, 32]").integers("units")).containsExactly(64, 32);
        assertThatThrownBy(() -> params.integers("mixed")).hasMessageContaining("'mixed[0]' is 0.5");
        assertThatThrownBy(() -> Params.parse("units=64").list("units")).hasMessageContaining("not a list");
    }

    @Test
    void noFallbackStandsInForANull() {
        Params params = Params.of(Map.of("depth", NullValue.NULL)).orElse(Params.of(Map.of("depth", 3L)));
        assertThat(params.isNull("depth")).isTrue();
        assertThat(params.isNull("other")).isFalse();
        assertThat(params.asMap()).containsEntry("depth", null);
        assertThatThrownBy(() -> params.integer("depth", 3)).hasMessageContaining("isNull");
    }

    @Test
    void aLocalTrialTakesJavasOwnNull(@TempDir Path folder) {
        LocalTrials trials = LocalTrials.of(() -> trial -> trial.params().isNull("depth") ? 1 : 0);
        assertThat(trials.run(Collections.singletonMap("depth", null), folder).value())
                .isEqualTo(1);
    }
}
