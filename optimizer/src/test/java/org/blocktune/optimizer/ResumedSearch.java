package org.blocktune.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.blocktune.optimizer.space.Point;

/** Runs a search whose trials complete, fail or are pruned, and saves and loads it on the way. */
record ResumedSearch(Supplier<Optimizer> create, Function<Point, Evaluation> evaluate) {
    /** At each cut, an optimizer that is rebuilt from the events must suggest what the original does, from then on. */
    void assertResumesExactly(int blocks, int trials, IntPredicate isCut) {
        Optimizer original = create.get();
        Optimizer rebuilt = create.get();
        List<Consumer<Optimizer>> events = new ArrayList<>();
        List<Point> running = new ArrayList<>();
        Map<Point, Reports> reported = new HashMap<>();
        Random random = new Random(5);
        for (int trial = 0; trial < trials; trial++) {
            if (isCut.test(trial)) {
                rebuilt = create.get();
                for (Consumer<Optimizer> event : events) {
                    event.accept(rebuilt);
                }
                running.forEach(rebuilt::start);
                reported.forEach(rebuilt::report);
                rebuilt.restore(original.state());
            }
            Point point = original.ask().orElseThrow();
            assertThat(rebuilt.ask()).as("trial %d", trial).contains(point);
            assertThat(rebuilt.state()).isEqualTo(original.state());
            running.add(point);
            reported.put(point, Reports.of(1, random.nextDouble()));
            original.report(point, reported.get(point));
            rebuilt.report(point, reported.get(point));
            if (running.size() == blocks) {
                OptimizerState before = original.state();
                Point ended = running.remove(random.nextInt(blocks));
                reported.remove(ended);
                // The first pruned trial changes the Bayesian model, so it comes late, and both models are tested.
                boolean prunes = trial >= Math.max(trials / 2, trials - 60);
                Consumer<Optimizer> event = ending(ended, random.nextInt(10), prunes);
                events.add(event);
                event.accept(original);
                event.accept(rebuilt);
                assertThat(original.state()).isEqualTo(before);
            }
        }
    }

    /** A result ends any one of its point's trials, and a withdrawal ends the latest. */
    void assertResumesExactlyWhenPointsRepeat() {
        Optimizer live = create.get();
        List<Consumer<Optimizer>> results = new ArrayList<>();
        List<Point> running = new ArrayList<>();
        Set<Point> told = new LinkedHashSet<>();
        Random random = new Random(7);
        for (int round = 0; round < 50; round++) {
            Optimizer rebuilt = create.get();
            results.forEach(result -> result.accept(rebuilt));
            running.forEach(rebuilt::start);
            rebuilt.restore(live.state());
            Point point = live.ask().orElseThrow();
            assertThat(rebuilt.ask()).as("round %d", round).contains(point);
            assertThat(point).isNotIn(running).isNotIn(told);
            running.add(point);

            List<Point> repeatable = told.isEmpty() || random.nextBoolean() ? running : List.copyOf(told);
            Point repeat = repeatable.get(random.nextInt(repeatable.size()));
            live.start(repeat);
            running.add(repeat);

            while (running.size() > 5) {
                int index = random.nextInt(running.size());
                Point ended = running.get(index);
                if (random.nextInt(5) == 0) {
                    running.remove(running.lastIndexOf(ended));
                    live.withdraw(ended);
                } else {
                    running.remove(index);
                    told.add(ended);
                    results.add(ending(ended, random.nextInt(10), true));
                    results.get(results.size() - 1).accept(live);
                }
            }
        }
    }

    /** A {@code draw} from 0 to 9 decides how the trial ends. */
    private Consumer<Optimizer> ending(Point point, int draw, boolean prunes) {
        Evaluation result = evaluate.apply(point);
        Reports early = Reports.of(3, result.values()[0] + 1);
        return switch (draw == 0 || prunes ? draw : -1) {
            case 0 -> optimizer -> optimizer.tell(point, Double.NaN);
            case 1, 2 -> optimizer -> optimizer.tellPruned(point, early);
            case 3 -> optimizer -> optimizer.tellPruned(point, result, early);
            default -> optimizer -> optimizer.tell(point, result);
        };
    }
}
