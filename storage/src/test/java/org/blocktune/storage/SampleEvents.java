package org.blocktune.storage;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.attempt.Step;
import org.blocktune.model.state.Event;
import org.blocktune.model.state.Snapshot;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialResult;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Space;

/** A sweep that is written event by event. Each block starts a trial whenever it is free. */
final class SampleEvents {
    final SweepState state = new SweepState();
    final List<Event> journal = new ArrayList<>();
    private final Map<Integer, Integer> trialOnBlock = new HashMap<>();
    private long now = 1_000_000;

    /** A small sweep with every kind of trial. */
    static SampleEvents small() {
        return new SampleEvents()
                .launch(2)
                .report(0, 1, Double.NaN)
                .complete(0, 0.5)
                .end(1, Outcome.failed("it broke"))
                .launch(2)
                .end(1, Outcome.of(1e-300, Map.of("é\n\"", 2.0), "line"))
                .complete(0, 1e300);
    }

    static byte[] journal() throws IOException {
        return Journal.encode(small().journal, 0);
    }

    static Snapshot read(Path directory) {
        return StoredSweep.ofDirectory(directory).state().snapshot();
    }

    /** The events that a reader finds in the directory's journal. */
    static List<Event> events(Path directory) throws IOException {
        List<Event> events = new ArrayList<>();
        new JournalReader(new SegmentFiles(directory), events::add).read();
        return events;
    }

    /** A journal line with a correct checksum. {@code rest} starts at the key after the checksum. */
    static String line(String rest) {
        CRC32C crc = new CRC32C();
        crc.update(rest.getBytes(StandardCharsets.UTF_8));
        return new String(JournalLine.prefix(crc), StandardCharsets.UTF_8) + rest + "\n";
    }

    SampleEvents launch(int blocks) {
        SweepSettings settings =
                SweepSettings.of("sample", "loss", Goal.MINIMIZE, Space.of(Parameter.real("x", 0, 1)), 1, 100);
        add(new Event.Launched(now, settings, null, null));
        IntStream.range(0, blocks).forEach(block -> add(new Event.BlockJoined(now, block, List.of("host"))));
        IntStream.range(0, blocks).forEach(this::start);
        return this;
    }

    SampleEvents report(int block, int step, double value) {
        return add(new Event.Reported(trialOnBlock.get(block), List.of(Step.of(step, value)), true, null));
    }

    SampleEvents complete(int block, double value) {
        return end(block, Outcome.of(value, Map.of(), null));
    }

    SampleEvents end(int block, Outcome outcome) {
        TrialState end = outcome.value() == null ? TrialState.FAILED : TrialState.COMPLETE;
        add(new Event.Finished(
                now,
                trialOnBlock.get(block),
                end,
                TrialResult.merge("loss", outcome.value(), outcome.metrics()),
                outcome.error(),
                1,
                state.batches(),
                outcome.readout()));
        start(block);
        return this;
    }

    private void start(int block) {
        int id = state.trials().stream()
                .filter(trial -> trial.state() == TrialState.INTERRUPTED)
                .map(TrialRecord::id)
                .findFirst()
                .orElse(state.trials().size());
        trialOnBlock.put(block, id);
        add(new Event.Started(
                now, id, Map.of("x", id / 100.0), null, block, List.of(block + 1), List.of("host"), List.of(), null));
    }

    private SampleEvents add(Event event) {
        state.apply(event);
        journal.add(event);
        now += 250;
        return this;
    }
}
