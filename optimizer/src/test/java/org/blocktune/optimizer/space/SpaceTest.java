package org.blocktune.optimizer.space;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.within;
import static org.blocktune.optimizer.space.Parameter.choice;
import static org.blocktune.optimizer.space.Parameter.integer;
import static org.blocktune.optimizer.space.Parameter.real;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Scale;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class SpaceTest {
    private static final Space SPACE = Space.of(
            real("momentum", 0, 1).when("solver", "sgd"),
            choice("solver", "adam", "sgd"),
            integer("layers", 2, 8).withStep(2));

    private static void assertRefused(String parameter, String key, String words, ThrowingCallable building) {
        assertThatExceptionOfType(SpaceException.class)
                .isThrownBy(building)
                .withMessageContaining(words)
                .returns(parameter, SpaceException::parameter)
                .returns(key, SpaceException::key);
    }

    @Test
    void aSteppedRangeReachesItsEndAndItsValuesAreEquallyLikely() {
        Parameter parameter = integer("n", 1, 10).withStep(3);
        assertThat(IntStream.range(0, 400)
                        .mapToObj(i -> parameter.quantile((i + 0.5) / 400))
                        .collect(Collectors.groupingBy(value -> value, Collectors.counting())))
                .isEqualTo(Map.of(1L, 100L, 4L, 100L, 7L, 100L, 10L, 100L));
    }

    @Test
    void steppedRealsAreTheDecimalsThatPeopleWrite() {
        Parameter parameter = real("p", 0, 0.7).withStep(0.1);
        assertThat(LongStream.range(0, parameter.size()).mapToObj(parameter::valueAt))
                .containsExactly(0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7);
        assertThat(parameter.normalize(0.1 + 0.2)).isEqualTo(0.3);
    }

    @Test
    void theEndsOfALogScaleAreExact() {
        Parameter whole = integer("n", 1, 1000).logScale();
        Parameter rate = real("lr", 1e-4, 0.2).logScale();
        assertThat(List.of(whole.quantile(0), whole.quantile(1), whole.fromUnit(0), whole.fromUnit(1)))
                .containsExactly(1L, 1000L, 1L, 1000L);
        assertThat(List.of(rate.quantile(0), rate.quantile(1))).containsExactly(1e-4, 0.2);
        assertThat(whole.toUnit(10L)).isCloseTo(1 / 3.0, within(1e-12));
    }

    @Property(seed = "1", tries = 300)
    void everyDrawIsAValueThatMapsBackToItself(
            @ForAll @IntRange(min = 1, max = 5000) int low,
            @ForAll @IntRange(min = 7, max = 1_000_000) int width,
            @ForAll @DoubleRange(max = 1) @Scale(8) double uniform) {
        RealParameter reals = real("p", low / 1e3, (low + width) / 1e3);
        IntParameter wholes = integer("p", low, (long) low + width);
        for (Parameter parameter : List.of(
                reals,
                reals.logScale(),
                reals.withStep(0.007),
                reals.withStep(0.003).logScale(),
                wholes,
                wholes.logScale(),
                wholes.withStep(7),
                choice("p", low, "a", true))) {
            Object value = parameter.quantile(uniform);
            assertThat(parameter.normalize(value)).isEqualTo(value);
            assertThat(parameter.toUnit(value)).isBetween(0.0, 1.0);
            assertThat(parameter.fromUnit(parameter.toUnit(value))).isEqualTo(value);
        }
    }

    @Test
    void aBadParameterIsRefusedByNameAndKey() {
        assertRefused("p", "low", "Swap", () -> real("p", 2, 1));
        assertRefused("p", "low", "finite", () -> real("p", Double.NaN, 1));
        assertRefused("p", "high", "finite", () -> real("p", -1e308, 1e308));
        assertRefused("p", "high", "within", () -> integer("p", 0, Long.MAX_VALUE));
        assertRefused("p", "log", "above 0", () -> real("p", 0, 1).logScale());
        assertRefused("p", "log", "above 0", () -> integer("p", -1, 1).logScale());
        assertRefused("p", "step", "above 0", () -> real("p", 0, 1).withStep(0));
        assertRefused("p", "step", "wider", () -> integer("p", 0, 3).withStep(4));
        assertRefused("p", "values", "at least one", () -> choice("p"));
        assertRefused("p", "values", "twice", () -> choice("p", 1, 1.0));
        assertRefused("p", "values", "text", () -> choice("p", Map.of(1, 2)));
    }

    @Test
    void parametersThatDoNotFitTogetherAreRefused() {
        assertRefused("", "", "no parameters", Space::of);
        assertRefused("a", "", "twice", () -> Space.of(real("a", 0, 1), choice("a", 1)));
        assertRefused(
                "a", "when", "not a parameter", () -> Space.of(real("a", 0, 1).when("b", 1)));
        assertRefused(
                "a",
                "when",
                "a -> b -> a",
                () -> Space.of(choice("a", 1).when("b", 1), choice("b", 1).when("a", 1)));
        assertRefused("a", "when", "one of [x]", () -> Space.of(choice("a", 1).when("b", "y"), choice("b", "x")));
        assertRefused("a", "when", "step", () -> Space.of(choice("a", 1).when("b", 1), real("b", 0, 1)));
    }

    @Test
    void aUsersPointIsPutInTheSpacesOwnForm() {
        Point point = SPACE.normalize(Map.of("layers", 4.0, "solver", "sgd", "momentum", 1));
        assertThat(point.values())
                .containsExactly(Map.entry("momentum", 1.0), Map.entry("solver", "sgd"), Map.entry("layers", 4L));
        assertThat(SPACE.contains(point)).isTrue();
        assertThat(SPACE.contains(new Point(Map.of("layers", 3, "solver", "adam"))))
                .isFalse();
    }

    @Test
    void aUsersPointThatDoesNotFitIsRefused() {
        assertRefused("depth", "", "not in the space", () -> SPACE.normalize(Map.of("depth", 2)));
        assertRefused("layers", "", "steps of 2", () -> SPACE.normalize(Map.of("layers", 3, "solver", "adam")));
        assertRefused("momentum", "", "no value", () -> SPACE.normalize(Map.of("layers", 2, "solver", "sgd")));
        assertRefused(
                "momentum",
                "",
                "active only",
                () -> SPACE.normalize(Map.of("layers", 2, "solver", "adam", "momentum", 0)));
    }

    @Test
    void aChoiceFindsAValueInAnotherFormWithoutReadingItsList() {
        Parameter many = choice("p", IntStream.range(0, 100_000).boxed().toList());
        int[] calls = {0};
        Object probe = new Object() {
            @Override
            public boolean equals(@Nullable Object other) {
                calls[0]++;
                return other == this;
            }

            @Override
            public int hashCode() {
                return 99_999;
            }

            @Override
            public String toString() {
                calls[0]++;
                return "unlisted";
            }
        };
        assertThat(many.toUnit(probe)).isNaN();
        assertThat(calls[0]).isLessThan(10);
        assertThat(many.normalize("9.9999e4")).isEqualTo(99_999L);
        assertRefused("p", "", "its 100000 values, such as [0, 1, 2].", () -> many.normalize(0.5));
    }

    @Test
    void aChoiceTakesTheSameNumberOrTextInAnyType() {
        Parameter mixed = choice("p", 0.1, "7", true, Long.MAX_VALUE, 0, 2.0);
        assertThat(Stream.of("0.10", 7L, "true", "9223372036854775807", -0.0, 2L)
                        .map(mixed::normalize))
                .containsExactly(0.1, "7", true, Long.MAX_VALUE, 0L, 2.0);
        assertThat(Stream.of("1e-999999999", "1e999999999", "0.10000000000000000001")
                        .map(mixed::toUnit))
                .allMatch(unit -> unit.isNaN());
    }

    @Test
    void oneAndZeroStandForBooleansUnlessTheyAreListed() {
        Parameter flag = Parameter.choice("flag", true, false);
        assertThat(flag.normalize(1.0)).isEqualTo(true);
        assertThat(flag.normalize(0L)).isEqualTo(false);
        assertThat(flag.toUnit(2.0)).isNaN();
        assertThat(Parameter.choice("mixed", true, 1).normalize(1.0)).isEqualTo(1L);
    }
}
