package org.blocktune.cli.sweepfile;

import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.blocktune.optimizer.space.ChoiceParameter;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.blocktune.optimizer.space.SpaceException;

/** Points on which expressions are tried before any trial. They are the same in every launch. */
final class SamplePoints {
    private static final int RANDOM_POINTS = 20_000;
    private static final int EDGE_POINTS = 1000;

    private SamplePoints() {}

    /** Random points that have these values. */
    static Stream<Point> withValues(Space space, Map<String, Object> values) {
        SplittableRandom random = new SplittableRandom(0);
        return Stream.generate(() -> space.point(
                        parameter -> values.getOrDefault(parameter.name(), parameter.quantile(random.nextDouble()))))
                .limit(values.size() == space.parameters().size() ? 0 : RANDOM_POINTS);
    }

    /** Points with many values at a bound, at 0 or at 1, which is where a division or a logarithm fails. */
    static Stream<Point> withEdges(Space space) {
        SplittableRandom random = new SplittableRandom(0);
        return Stream.generate(() -> space.point(parameter -> {
                    int kind = random.nextInt(parameter instanceof ChoiceParameter ? 1 : 6);
                    return switch (kind) {
                        case 0, 1 -> parameter.quantile(random.nextDouble());
                        case 2, 3 -> parameter.fromUnit(kind - 2);
                        default -> nearest(parameter, kind - 4L);
                    };
                }))
                .limit(EDGE_POINTS);
    }

    private static Object nearest(Parameter parameter, long number) {
        try {
            return parameter.normalize(number);
        } catch (SpaceException outside) {
            return parameter.fromUnit((double) number);
        }
    }
}
