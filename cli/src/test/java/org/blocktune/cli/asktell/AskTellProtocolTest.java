package org.blocktune.cli.asktell;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.blocktune.coordinator.scheduler.SerialScheduler;
import org.blocktune.model.expression.SpaceRules;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Optimizer;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AskTellProtocolTest {
    private static final String ASK = "{\"ask\": true}";
    private static final Space SPACE = Space.of(Parameter.integer("n", 1, 3));

    private final AskTellProtocol protocol =
            serve(SPACE, () -> Optimizers.random(SPACE, 1), List.of(new Point(Map.of("n", 2))));

    @Test
    void givesTheFirstPointsAndThenTheRestOfTheSpace() {
        assertThat(protocol.answer(ASK)).hasToString("{\"id\":0,\"params\":{\"n\":2}}");
        assertThat(Stream.of(protocol.answer(ASK), protocol.answer(ASK))
                        .map(answer -> answer.at("/params/n").asInt()))
                .containsExactlyInAnyOrder(1, 3);
        JsonNode last = protocol.answer(ASK);
        assertThat(last.has("error") && last.path("exhausted").asBoolean()).isTrue();
        assertThat(protocol.answer("{\"tell\": 2, \"value\": NaN}")).hasToString("{\"told\":2}");
        assertThat(protocol.answer("{\"tell\": 2, \"value\": 1}").path("error").asText())
                .contains("already");
    }

    @Test
    void theOptimizerIsToldEachValueAndNullAsAFailure() {
        Space line = Space.of(Parameter.real("x", 0, 1));
        Optimizer twin = Optimizers.genetic(line, Goal.MINIMIZE, 1, 4);
        AskTellProtocol served = serve(line, () -> Optimizers.genetic(line, Goal.MINIMIZE, 1, 4), List.of());
        for (int id = 0; id < 30; id++) {
            Point point = twin.ask().orElseThrow();
            double x = point.real("x");
            assertThat(served.answer(ASK).at("/params/x").asDouble()).isEqualTo(x);
            twin.tell(point, id % 3 == 0 ? Double.NaN : x);
            served.answer("{\"tell\": " + id + ", \"value\": " + (id % 3 == 0 ? "null" : x) + "}");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "ask",
                "[]",
                "{}",
                "{'ask': false}",
                "{'ask': true} {'ask': true}",
                "{'ask': true, 'tell': 0, 'value': 1}",
                "{'tell': 0}",
                "{'tell': 0, 'value': 'low'}",
                "{'tell': 1, 'value': 1}",
                "{'tell': 0.5, 'value': 1}",
                "{'tell': '0', 'value': 1}",
                "{'tell': 18446744073709551616, 'value': 1}",
                "{'tell': 0, 'value': 1, 'value': 2}"
            })
    void aBadLineGetsAnErrorAndChangesNothing(String line) {
        protocol.answer(ASK);
        assertThat(protocol.answer(line.replace('\'', '"')).fieldNames())
                .toIterable()
                .containsExactly("error");
        assertThat(protocol.answer("{\"tell\": 0, \"value\": 1}")).hasToString("{\"told\":0}");
        assertThat(protocol.answer(ASK).path("id").asInt()).isEqualTo(1);
    }

    @Test
    void noErrorQuotesALongLine() {
        String zeros = "0".repeat(400_000);
        for (String id : List.of(
                "\"" + zeros + "\"",
                "1" + zeros,
                "[" + "0,".repeat(400_000) + "0]",
                "[".repeat(400_000) + "]".repeat(400_000))) {
            assertThat(protocol.answer("{\"tell\": " + id + ", \"value\": 1}")
                            .get("error")
                            .asText())
                    .hasSizeLessThan(200);
        }
    }

    @Test
    void aLineIsServedUpToTheLimitWhateverItsEnd() throws IOException {
        String longest = ASK + " ".repeat(AskTellProtocol.MAX_LINE - ASK.length());
        RequestReader in = new RequestReader(new StringReader(longest + "\r\n" + longest + " \r" + ASK + "\n\n" + ASK));
        List<String> answers = new ArrayList<>();
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            answers.add(protocol.answer(line).fieldNames().next());
        }
        assertThat(answers).containsExactly("id", "error", "id", "error", "id");
    }

    private static AskTellProtocol serve(Space space, Supplier<Optimizer> optimizer, List<Point> first) {
        SweepSettings settings = SweepSettings.of("served", "loss", Goal.MINIMIZE, space, 1, null)
                .with(SpaceRules.NONE, first);
        return new AskTellProtocol(new SerialScheduler(settings, optimizer, List.of()));
    }
}
