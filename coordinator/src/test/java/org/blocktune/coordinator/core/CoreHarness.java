package org.blocktune.coordinator.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.blocktune.model.Json;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.attempt.SavedResult;
import org.blocktune.model.attempt.StepReport;
import org.blocktune.model.state.Event;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Optimizer;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.Pruner;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.blocktune.transport.message.BlockPlan;
import org.blocktune.transport.message.Member;
import org.blocktune.transport.message.Message;

/** Plays a sweep against the core by hand. Block n is the one rank n + 1, and the optimizer answers at once. */
public final class CoreHarness {
    public static final Space SPACE = Space.of(Parameter.real("x", 0, 1));

    public final SweepState sweepState = new SweepState();
    final List<Event> journal = new ArrayList<>();
    final List<Decision> decisions = new ArrayList<>();
    final Map<Integer, Message.Start> running = new TreeMap<>();
    final Map<Integer, SavedResult> saved = new HashMap<>();
    final Set<Integer> silent = new HashSet<>();
    /** Answers of the optimizer, while {@link #slowOptimizer} holds them back. */
    final List<Input> thinking = new ArrayList<>();

    Space space = SPACE;
    Goal goal = Goal.MINIMIZE;
    Supplier<Optimizer> optimizer = () -> Optimizers.random(space, 1);
    CoreSettings.Prefetch prefetch = CoreSettings.Prefetch.AHEAD;
    Supplier<Pruner> pruner;
    List<Point> first = List.of();
    Double target;
    long timeLimit;
    boolean slowOptimizer;
    StopReason reason;
    long now = 1_000_000;

    private Core core;
    private OptimizerDriver optimizerDriver;
    private int blocks;

    public CoreHarness launch(int blockCount, int budget) {
        blocks = blockCount;
        reason = null;
        running.clear();
        List<BlockPlan> plans = IntStream.range(0, blocks)
                .mapToObj(n -> new BlockPlan(n, List.of(new Member(n + 1, "host" + n, "", 1, List.of()))))
                .toList();
        SweepSettings definition =
                new SweepSettings("story", "loss", goal, space.names(), 1, Json.MAPPER.createObjectNode(), "/", null);
        core = new Core(
                new CoreSettings(
                        definition,
                        plans,
                        budget,
                        target,
                        timeLimit == 0 ? Long.MAX_VALUE : now + timeLimit,
                        10_000,
                        prefetch,
                        first,
                        space::contains,
                        pruner,
                        null,
                        null),
                sweepState,
                now);
        optimizerDriver = new OptimizerDriver(optimizer, () -> 0);
        return beat();
    }

    CoreHarness tell(Input... first) {
        List<Input> inputs = List.of(first);
        do {
            List<Input> answers = new ArrayList<>();
            for (Decision decision : core.step(inputs, now)) {
                decisions.add(decision);
                if (decision instanceof Decision.Journal entry) {
                    journal.add(entry.event());
                } else if (decision instanceof Decision.Send send && send.message() instanceof Message.Start start) {
                    assertThat(running.put(send.to() - 1, start)).isNull();
                } else if (decision instanceof Decision.OptimizerCommand command) {
                    optimizerDriver.execute(command).ifPresent((slowOptimizer ? thinking : answers)::add);
                } else if (decision instanceof Decision.Look look) {
                    answers.add(new Input.Found(look.trial(), saved.get(look.trial())));
                } else if (decision instanceof Decision.End end) {
                    reason = end.reason();
                }
            }
            inputs = answers;
        } while (!inputs.isEmpty() && reason == null);
        return this;
    }

    CoreHarness pass(long millis) {
        for (long end = now + millis; now < end && reason == null; ) {
            now += Math.min(100, end - now);
            beat();
        }
        return this;
    }

    private CoreHarness beat() {
        return tell(IntStream.range(0, blocks)
                .filter(n -> !silent.contains(n))
                .mapToObj(n -> new Input.Received(n + 1, new Message.Heartbeat()))
                .toArray(Input[]::new));
    }

    CoreHarness end(int block, Outcome outcome) {
        Message.Start start = running.remove(block);
        double seconds = (now - sweepState.trial(start.attempt().trial()).started()) / 1e3;
        return tell(new Input.Received(block + 1, new Message.Result(start.run(), outcome, seconds, null, false)));
    }

    public CoreHarness complete(int block, double value) {
        return end(block, Outcome.of(value, Map.of(), null));
    }

    public CoreHarness fail(int block) {
        return end(block, Outcome.failed("it broke"));
    }

    CoreHarness report(int block, int step, double value) {
        return tell(new Input.Received(
                block + 1, new Message.Report(running.get(block).run(), step, StepReport.only(step, value))));
    }

    /** Lets each running trial end as the function says, a round a second, until the launch stops. */
    CoreHarness playOut(java.util.function.BiFunction<Integer, Point, Double> objective) {
        for (int round = 0; reason == null; round++) {
            assertThat(round).isLessThan(5000);
            for (int block : List.copyOf(running.keySet())) {
                complete(
                        block,
                        objective.apply(
                                block, new Point(running.get(block).attempt().params())));
            }
            pass(1000);
        }
        return this;
    }

    int trialOn(int block) {
        return running.get(block).attempt().trial();
    }

    List<TrialState> states() {
        return sweepState.trials().stream().map(TrialRecord::state).toList();
    }

    <T> List<T> decided(Class<T> kind) {
        return decisions.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    String warnings() {
        return decided(Decision.Warn.class).toString();
    }
}
