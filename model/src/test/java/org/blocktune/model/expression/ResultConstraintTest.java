package org.blocktune.model.expression;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.blocktune.optimizer.space.Parameter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultConstraintTest {
    private static final Map<String, Object> VALUES = Map.of("size", 60.0, "val/acc", 0.3, "width", 4L);

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
        size <= 50 ; 10
        (50 >= size) ; 10
        size > 50 ; -10
        size / width <= 2 * 10 ; -5
        size <= 60 ; 0
        size < 60 ; 0x1p-1022
        val/acc <= 0.1 + 0.2 ; 0
        size <= 50 or width == 4 ; -1
        not (size > 50) ; 1
        size == 50 ; 1
        size < momentum ; 1
        size / (width - 4) < 1 ; Infinity
        """)
    void aViolationIsPositiveExactlyWhereTheConditionIsFalse(String text, double violation) {
        List<ResultConstraint> parts =
                ResultConstraint.parse(text, List.of("width", "momentum"), List.of("size", "val/acc"));

        assertThat(parts).hasSize(1);
        assertThat(parts.get(0).violation(VALUES::get)).isEqualTo(violation);
    }

    @Test
    void ofAConstraintsPartsOnlyThoseWithoutAMetricRuleAPointOut() {
        PointEvaluator evaluator = new PointEvaluator(
                List.of(Parameter.integer("width", 1, 9)),
                new SpaceRules(
                        Map.of(),
                        Map.of("cap", 10L),
                        Map.of(),
                        List.of("width < 5 and size <= cap * width"),
                        List.of("size")));

        assertThat(evaluator.brokenConstraint(Map.of("width", 4L))).isEmpty();
        assertThat(evaluator.brokenConstraint(Map.of("width", 5L))).hasValue(0);
        assertThat(evaluator.inputs()).containsExactly("width", "cap");
        assertThat(evaluator.resultConstraints())
                .singleElement()
                .satisfies(part -> assertThat(part.violation(name -> VALUES.getOrDefault(name, 10L)))
                        .isEqualTo(20));
    }
}
