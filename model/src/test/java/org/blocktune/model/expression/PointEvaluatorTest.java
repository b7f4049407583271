package org.blocktune.model.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.blocktune.optimizer.space.NullValue;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PointEvaluatorTest {
    private static final Map<String, Object> CONSTANTS = Map.of(
            "steps",
            2005L,
            "optim.lr",
            0.1,
            "val/loss",
            0.5,
            "batch-size",
            32L,
            "odd name",
            3L,
            "solver",
            "adam",
            "units",
            List.of(64L, 32L),
            "depth",
            NullValue.NULL,
            "amp",
            true,
            "size",
            7L);
    private static final List<Parameter> SPACE = List.of(
            Parameter.integer("a", 0, 9),
            Parameter.choice("kind", "sgd", "adam"),
            Parameter.real("m", 0, 1).when("kind", "sgd"));

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            steps / 10 ; 200.5
            10 / 5 ; 2.0
            steps // 10 ; 200
            -7 // 2 ; -4
            2 * 7 // 2 * 3 ; 21
            7.5 // 2 ; 3.0
            -7 % 3 ; 2
            0.3 % 0.1 ; 0.0
            round(steps / 10) ; 200
            round(2.6) ; 3
            round(0.12345, 2) ; 0.12
            round(1234, -2) ; 1200
            floor(0.29 * 100) ; 29
            floor(1 / 3 * 3) ; 1
            ceil(2.1) + int(-2.9) ; 1
            optim.lr * 3 ; 0.3
            optim.lr * batch-size / 256 ; 0.0125
            val/loss * 2 ; 1.0
            `odd name` + size ; 10
            010 + 1_000 ; 1010
            1e3 ; 1000.0
            3000000000 * 2 ; 6000000000
            0.1 + 0.2 <= 0.3 ; true
            1 / 3 * 3 == 1 ; true
            1 == 1.0 ; true
            solver == 1 ; false
            solver == 'adam' and not amp ; false
            solver in ["sgd", 'adam'] && 2 not in [1, 3] ; true
            solver + '-' + str(size) + '-' + str(optim.lr) ; adam-7-0.1
            'a // b' ; a // b
            amp ? size : min(1, 2) ; 7
            amp == False ? 1 : max(1, 2.5) ; 2.5
            depth == null && depth == None ; true
            [size] * 2 + [0.5] ; [7, 7, 0.5]
            [] ; []
            units[1] + len(units) + sum(units) + max(units) ; 194
            units[size - 7] ; 64
            -[[1, 2], units][-1][0] * (units)[1] + max([units])[0] ; -1984
            pow(2, 10) ; 1024
            pow(10, -5) ; 1.0E-5
            pow(4, 0.5) + sqrt(9) + abs(-1) ; 6.0
            log2(536870912) + log10(1000) + log(1) + exp(0) ; 33.0
            """)
    void computesAsPythonDoesButInDecimal(String expression, String expected) {
        assertThat(valueOf(expression)).hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            1 / (a - 3) ; at a=3, it divides by zero
            round(1 // (a - 3)) ; divides by zero
            1 % 0.0 ; divides by zero
            log(a - 3) ; log(0) is not a finite number
            stpes + 1 ; Did you mean 'steps'?
            kind == adamw ; Put a text in quotes
            kind == 'adma' ; kind is never the text 'adma'
            kind in ['sgd', 'Adam'] ; never the text 'Adam'
            a == '3' ; without quotes
            2 ** 3 ; pow(a, b)
            2 ^ 3 ; pow(a, b)
            a = 3 ; Compare with ==
            1 if amp else 2 ; condition ? a : b
            {steps} / 2 ; without braces
            1 < a < 5 ; a < b and b < c
            a + ; not a whole expression
            a a ; not a whole expression
            round(a ; not a whole expression
            a ?: 2 ; not a whole expression
            'a ; never closed
            '3' * 2 ; needs numbers, and got the text '3'
            depth > 2 ; needs numbers, and got null
            a && amp ; true or false
            a ? 1 : 2 ; true or false
            not a == 3 ; not (a == 0)
            round() ; 'round' takes 1 or 2 arguments, and has 0
            pow(max(1, 2)) ; 'pow' takes 2 arguments, and has 1
            units[2] ; a list of 2 items has none at 2
            pow(10, 30) ; over 18 digits
            1e300 * 1e300 ; not a finite number
            [1] * 1000000000 ; over 10000 items
            [[1] * 1000] * 1000 ; over 10000 items
            x + 1 ; depends on itself (x -> x)
            solver.getClass() ; there is no function 'solver.getClass'
            solver['class'] ; needs a list
            units['class'] ; has none at the text 'class'
            new('java.io.File', 'f') ; there is no function 'new'
            `${solver}` ; is not a parameter
            """)
    void refusesWithTheCauseAndTheKey(String expression, String message) {
        assertThatThrownBy(() -> valueOf(expression))
                .isInstanceOfSatisfying(
                        ExpressionException.class, e -> assertThat(e.key()).isEqualTo("derived.x"))
                .hasMessageContaining(message);
    }

    @Test
    void refusesWhatIsPastItsLimits() {
        assertThatThrownBy(() -> valueOf("1+".repeat(1000) + "1")).hasMessageContaining("the limit is 2000");
        assertThatThrownBy(() -> valueOf("(".repeat(13) + "1" + ")".repeat(13))).hasMessageContaining("over 12 deep");
        assertThat(valueOf("1+".repeat(999) + "1")).isEqualTo(1000L);
        assertThat(valueOf("abs((".repeat(6) + "1" + "))".repeat(6))).isEqualTo(1L);
        assertThat(valueOf("len([".repeat(6) + "1" + "])".repeat(6))).isEqualTo(1L);
        assertThat(valueOf("(amp ? ".repeat(12) + "1" + " : 2)".repeat(12))).isEqualTo(1L);
        assertThat(valueOf("amp ? ".repeat(150) + "1" + " : 2".repeat(150))).isEqualTo(1L);
        assertThat(valueOf("-".repeat(100) + "1")).isEqualTo(1L);
    }

    @Test
    void derivedValuesMayUseEachOtherInAnyOrderButNotInACycle() {
        Map<String, String> derived = new LinkedHashMap<>();
        derived.put("c", "b * 2");
        derived.put("b", "a + 1");
        assertThat(evaluator(derived).valuesOf(Map.of("a", 3L, "kind", "adam", "gone", 1L)))
                .containsExactly(Map.entry("a", 3L), Map.entry("kind", "adam"), Map.entry("c", 8L), Map.entry("b", 4L));
        derived.put("b", "c + 1");
        assertThatThrownBy(() -> evaluator(derived)).hasMessageContaining("c -> b -> c");
    }

    @Test
    void whatNeedsAnInactiveParameterHasNoValue() {
        PointEvaluator evaluator = evaluator(
                Map.of("rest", "abs(1 - m)", "either", "kind == 'sgd' ? m : 0"), "m < 0.5 and a < 5", "rest > 0.7");
        assertThat(evaluator.valuesOf(Map.of("a", 3L, "kind", "adam")))
                .doesNotContainKey("rest")
                .containsEntry("either", 0L);
        assertThat(evaluator.brokenConstraint(Map.of("a", 3L, "kind", "adam"))).isEmpty();
        assertThat(evaluator.brokenConstraint(Map.of("a", 7L, "kind", "adam"))).hasValue(0);
        assertThat(evaluator.brokenConstraint(Map.of("a", 3L, "kind", "sgd", "m", 0.4)))
                .hasValue(1);
    }

    @Test
    void aConstraintGuardsAnotherInEitherOrder() {
        Point zero = new Point(Map.of("a", 0L, "kind", "adam"));
        assertThat(evaluator(Map.of(), "6 / a > 1", "a != 0").space().allows(zero))
                .isFalse();
        PointEvaluator unguarded = evaluator(Map.of(), "6 / a > 1");
        assertThat(unguarded.space().allows(zero)).isTrue();
        assertThatThrownBy(() -> unguarded.valuesOf(zero.values())).hasMessageContaining("at a=0, it divides by zero");
        assertThatThrownBy(() -> evaluator(Map.of(), "a % 2").valuesOf(zero.values()))
                .hasMessageContaining("not true or false");
    }

    private static PointEvaluator evaluator(Map<String, String> derived, String... constraints) {
        return new PointEvaluator(SPACE, new SpaceRules(Map.of(), Map.of(), derived, List.of(constraints)));
    }

    private static Object valueOf(String expression) {
        return new PointEvaluator(SPACE, new SpaceRules(Map.of(), CONSTANTS, Map.of("x", expression), List.of()))
                .valuesOf(Map.of("a", 3L, "kind", "adam"))
                .get("x");
    }
}
