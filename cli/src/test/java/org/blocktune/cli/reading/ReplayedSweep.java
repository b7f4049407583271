package org.blocktune.cli.reading;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.blocktune.coordinator.core.Core;
import org.blocktune.coordinator.core.Decision;
import org.blocktune.coordinator.core.Input;
import org.blocktune.coordinator.core.Settings;
import org.blocktune.coordinator.core.Tutor;
import org.blocktune.coordinator.history.StopReason;
import org.blocktune.coordinator.ledger.Definition;
import org.blocktune.coordinator.ledger.Ledger;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.Pruner;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Space;
import org.blocktune.transport.message.BlockPlan;
import org.blocktune.transport.message.Json;
import org.blocktune.transport.message.Member;
import org.blocktune.transport.message.Message;
import org.blocktune.transport.message.ObjectiveSpec.ReadingRules;
import org.blocktune.transport.message.Outcome;
import org.blocktune.transport.message.StepReport;
import org.blocktune.transport.secret.Redactor;
import org.blocktune.worker.output.Line;
import org.blocktune.worker.output.LineSplitter;
import org.blocktune.worker.output.MetricReader;
import org.blocktune.worker.runner.StepTracker;
import org.blocktune.worker.runner.StepValue;

/** A sweep on one block, with the real reader and the real core, whose trials are outputs that were made beforehand. */
final class ReplayedSweep implements MetricReader.Listener {
    private static final Space SPACE = Space.of(Parameter.real("x", 0, 1));

    final Ledger ledger = new Ledger();
    StopReason reason;
    private final Tutor tutor = new Tutor(() -> Optimizers.random(SPACE, 1), () -> 0);
    private final Core core;
    private Message.Start running;
    private StepTracker tracker;
    private boolean stopped;
    private int reports;

    ReplayedSweep(List<String> outputs, ReadingRules rules, Supplier<Pruner> pruner) {
        Definition definition =
                new Definition("s", "loss", Goal.MINIMIZE, SPACE.names(), 1, Json.MAPPER.createObjectNode(), "/", null);
        List<BlockPlan> blocks = List.of(new BlockPlan(0, List.of(new Member(1, "host", "", 1, List.of()))));
        core = new Core(
                new Settings(
                        definition,
                        blocks,
                        outputs.size(),
                        null,
                        Long.MAX_VALUE,
                        10_000,
                        Settings.Prefetch.AHEAD,
                        List.of(),
                        SPACE::contains,
                        pruner,
                        null,
                        null),
                ledger,
                0);
        send(new Message.Heartbeat());
        while (reason == null) {
            run(outputs.get(running.attempt().trial()), rules);
        }
    }

    @Override
    public void valueRead(StepValue value, Line line) {
        if (!stopped) {
            tracker.add(value);
        }
    }

    @Override
    public void stepEnded() {
        if (!stopped) {
            tracker.endStep();
        }
    }

    private void run(String output, ReadingRules rules) {
        long run = running.run();
        running = null;
        stopped = false;
        reports = 0;
        tracker = new StepTracker(report -> send(new Message.Report(run, ++reports, report)));
        MetricReader reader = new MetricReader("loss", false, rules, Redactor.NONE, this);
        LineSplitter lines = new LineSplitter(reader::accept);
        byte[] bytes = output.getBytes(StandardCharsets.UTF_8);
        lines.accept(bytes, bytes.length);
        lines.finish();
        Outcome outcome = stopped ? Outcome.stopped() : reader.outcome();
        StepReport last =
                tracker.finish(outcome.kind() == Outcome.Kind.COMPLETE).orElse(null);
        send(new Message.Result(run, outcome, 0.5, last, false));
    }

    private void send(Message message) {
        List<Input> inputs = List.of(new Input.Received(1, message));
        while (!inputs.isEmpty() && reason == null) {
            List<Input> answers = new ArrayList<>();
            for (Decision decision : core.step(inputs, 0)) {
                if (decision instanceof Decision.Send send && send.message() instanceof Message.Start start) {
                    running = start;
                } else if (decision instanceof Decision.Send send && send.message() instanceof Message.Stop) {
                    stopped = true;
                } else if (decision instanceof Decision.Lesson lesson) {
                    tutor.teach(lesson).ifPresent(answers::add);
                } else if (decision instanceof Decision.End end) {
                    reason = end.reason();
                }
            }
            inputs = answers;
        }
    }
}
