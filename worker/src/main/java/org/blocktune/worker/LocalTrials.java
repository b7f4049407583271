package org.blocktune.worker;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.blocktune.model.FileAccess;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.secret.Redactor;
import org.blocktune.transport.Transport;
import org.blocktune.transport.local.LocalTransport;
import org.blocktune.worker.runner.AttemptContext;
import org.blocktune.worker.runner.CollectiveCounter;
import org.blocktune.worker.runner.Runner;
import org.blocktune.worker.runner.StepValue;

/**
 * Runs single trials of an objective outside any sweep, with threads as ranks: for its tests, or to train once more with
 * the best parameters. The working directory stands in for the sweep file's folder. Not thread-safe.
 *
 * <pre>{@code
 * double loss = LocalTrials.of(Train::new).ranks(2).run(Map.of("lr", 0.01), folder).value();
 * }</pre>
 */
public final class LocalTrials {
    /**
     * How a trial ended.
     *
     * @param value the leader's; NaN if the trial was stopped
     * @param steps the leader's reports
     */
    public record Result(double value, Map<String, Double> metrics, NavigableMap<Long, Double> steps) {}

    private final Supplier<? extends Objective> factory;
    private int ranks = 1;
    private int attempt = 1;
    private long seed;
    private Map<String, Object> args = Map.of();
    private BiPredicate<Long, Double> stopWhen = (step, value) -> false;

    private LocalTrials(Supplier<? extends Objective> factory) {
        this.factory = factory;
    }

    /** {@code factory} is called once for each rank of each trial. */
    public static LocalTrials of(Supplier<? extends Objective> factory) {
        return new LocalTrials(factory);
    }

    /** The block's size; 1 by default. */
    public LocalTrials ranks(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("a block needs at least 1 rank, not " + count);
        }
        ranks = count;
        return this;
    }

    /** What {@link Trial#attempt} gives; 1 by default. */
    public LocalTrials attempt(int number) {
        attempt = number;
        return this;
    }

    /** What {@link Trial#seed} gives; 0 by default. */
    public LocalTrials seed(long value) {
        seed = value;
        return this;
    }

    /** What {@link Trial#args} gives; none by default. */
    public LocalTrials args(Map<String, ?> values) {
        args = new LinkedHashMap<>(values);
        return this;
    }

    /** Stops the trial, as pruning or an interruption would, at the first report (step, value) that passes this test. */
    public LocalTrials stopWhen(BiPredicate<Long, Double> test) {
        stopWhen = test;
        return this;
    }

    /** Runs one trial to its end. {@code params} has the constants and derived values too, and may hold lists and nulls. Throws {@link IllegalStateException}, with the cause in its message, if it fails. */
    public Result run(Map<String, ?> params, Path directory) {
        Attempt trial = new Attempt(0, attempt, seed, new LinkedHashMap<>(params));
        CompletableFuture<Void> stop = new CompletableFuture<>();
        NavigableMap<Long, Double> steps = new TreeMap<>();
        List<Integer> members = IntStream.range(0, ranks).boxed().toList();
        List<CollectiveCounter> counters =
                members.stream().map(member -> new CollectiveCounter(true)).toList();
        List<CompletableFuture<Outcome>> running = new ArrayList<>();
        for (Transport transport : LocalTransport.create(ranks)) {
            int member = transport.rank();
            AttemptContext context = new LocalContext(trial, directory, stop, counters.get(member), (step, value) -> {
                if (member == 0) {
                    steps.put(step, value);
                }
                return member == 0 && stopWhen.test(step, value);
            });
            Runner runner = new JavaRunner(
                    factory::get,
                    args,
                    Path.of("").toAbsolutePath(),
                    List.of(),
                    () -> transport.connect(members),
                    Redactor.NONE,
                    FileAccess.EVERYONE);
            running.add(CompletableFuture.supplyAsync(
                    () -> {
                        Outcome outcome = runner.run(context);
                        if (outcome.kind() == Outcome.Kind.COMPLETE) {
                            counters.forEach(other -> other.memberReturned(
                                    member, context.collectiveCounter().collectives()));
                        } else {
                            stop.complete(null);
                        }
                        return outcome;
                    },
                    task -> new Thread(task, "rank-" + member).start()));
        }
        List<Outcome> outcomes = running.stream().map(CompletableFuture::join).toList();
        for (Outcome outcome : outcomes) {
            if (outcome.kind() == Outcome.Kind.FAILED) {
                throw new IllegalStateException("the trial failed: " + outcome.error());
            }
        }
        return new Result(
                Objects.requireNonNullElse(outcomes.get(0).value(), Double.NaN),
                outcomes.get(0).metrics(),
                steps);
    }

    private record LocalContext(
            Attempt attempt,
            Path folder,
            CompletableFuture<Void> stop,
            CollectiveCounter collectiveCounter,
            BiPredicate<Long, Double> stops)
            implements AttemptContext {
        @Override
        public int port() {
            return 0;
        }

        @Override
        public Path directory() {
            return AttemptContext.created(folder);
        }

        @Override
        public CompletableFuture<Void> report(StepValue value) {
            if (stops.test((long) value.step(), value.value())) {
                stop.complete(null);
            }
            return CompletableFuture.completedFuture(null);
        }
    }
}
