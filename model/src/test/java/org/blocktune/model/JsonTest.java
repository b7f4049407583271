package org.blocktune.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.optimizer.space.NullValue;
import org.blocktune.optimizer.space.Parameter;
import org.junit.jupiter.api.Test;

class JsonTest {
    @Test
    void everyKindOfParameterValueReadsAsItWasWritten() throws IOException {
        Map<String, Object> params = Map.of(
                "none",
                NullValue.NULL,
                "text",
                "null",
                "empty",
                List.of(),
                "nested",
                List.of(64L, List.of(0.5, NullValue.NULL, true)));
        Attempt attempt = new Attempt(0, 1, 7, params);
        String json = Json.MAPPER.writeValueAsString(attempt);
        assertThat(json).contains("\"none\":null", "[64,[0.5,null,true]]");
        assertThat(Json.strictReader(Attempt.class).<Attempt>readValue(json)).isEqualTo(attempt);
        assertThat(Json.MAPPER.convertValue(Json.MAPPER.valueToTree(attempt), Attempt.class))
                .isEqualTo(attempt);

        Parameter choice = Parameter.choice("c", List.copyOf(params.values())).inOrder();
        assertThat(Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(choice), Parameter.class))
                .isEqualTo(choice);
    }
}
