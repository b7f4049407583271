package org.blocktune.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.blocktune.model.BadInputException;
import org.blocktune.model.FileAccess;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.state.Event;
import org.blocktune.model.state.SweepState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
    @TempDir
    Path folder;

    @Test
    void cutAtEveryByteOfTheLastRecordItKeepsEveryWholeOneAndGoesOn() throws IOException {
        List<Event> events = SampleEvents.small().journal;
        byte[] all = Journal.encode(events, 0);
        Event next = new Event.Clocked(2_000_000, 1);
        for (int cut = Journal.encode(events.subList(0, events.size() - 1), 0).length; cut <= all.length; cut++) {
            Files.write(folder.resolve(Journal.NAME), Arrays.copyOf(all, cut));
            Files.deleteIfExists(folder.resolve("journal.2.jsonl"));
            try (Journal journal = new Journal(new SegmentFiles(folder), 2, FileAccess.EVERYONE)) {
                journal.begin(StoredSweep.ofDirectory(folder).segmentEnds());
                journal.append(List.of(next));
            }
            List<Event> kept = new ArrayList<>(events.subList(0, events.size() - (cut >= all.length - 1 ? 0 : 1)));
            kept.add(next);
            assertThat(SampleEvents.events(folder)).isEqualTo(kept);
        }
    }

    @Test
    void zerosAfterAPowerCutAreDropped() throws IOException {
        Files.write(folder.resolve(Journal.NAME), SampleEvents.journal());
        Files.writeString(folder.resolve(Journal.NAME), "{\"crc\0\0\0\0}}\n\0\0", StandardOpenOption.APPEND);
        assertThat(SampleEvents.read(folder))
                .isEqualTo(SampleEvents.small().state.snapshot());
    }

    @Test
    void aMissingLineIsNoticed() throws IOException {
        List<String> lines = new ArrayList<>(new String(SampleEvents.journal(), StandardCharsets.UTF_8)
                .lines()
                .toList());
        lines.remove(3);
        Files.write(folder.resolve(Journal.NAME), lines);
        assertThatThrownBy(() -> SampleEvents.read(folder))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("line 4", "removed or repeated");
    }

    @Test
    void aNewerFormatIsNamedAsSuch() {
        assertThatThrownBy(() -> replay(withChecksum("\"format\":3,\"n\":1,\"event\":{\"type\":\"new\"}}")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("format 3", "Upgrade");
    }

    @Property(seed = "1", tries = 60)
    void anySweepReadsBackEqual(@ForAll @Size(max = 12) List<String> errors, @ForAll long bits) throws IOException {
        SampleEvents events = new SampleEvents().launch(1);
        errors.forEach(error ->
                events.complete(0, 0).end(0, Outcome.failed(error)).report(0, 1, Double.longBitsToDouble(bits)));
        assertThat(replay(Journal.encode(events.journal, 0)).snapshot()).isEqualTo(events.state.snapshot());
    }

    @Property(seed = "2", tries = 300)
    void anyChangedByteBeforeTheLastLineNamesItsLine(@ForAll int where, @ForAll byte change) throws IOException {
        byte[] bytes = SampleEvents.journal();
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        int at = Math.floorMod(where, text.lastIndexOf('\n', text.length() - 2) + 1);
        bytes[at] ^= change == 0 ? 1 : change;
        assertThatThrownBy(() -> replay(bytes))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(
                        "line "
                                + (text.substring(0, at)
                                                .chars()
                                                .filter(c -> c == '\n')
                                                .count()
                                        + 1) + " is damaged",
                        "move it aside");
    }

    @Property(seed = "3", tries = 300)
    void anyBytesGiveAStateOrAClearErrorEvenWithARightChecksum(@ForAll byte[] bytes, @ForAll String text)
            throws IOException {
        for (byte[] journal : List.of(
                bytes,
                withChecksum(text),
                withChecksum("\"format\":1,\"n\":1,\"event\":" + text + "}"),
                withChecksum("\"format\":2,\"n\":1,\"event\":" + text + "}"))) {
            try {
                assertThat(replay(journal).settings()).isEmpty();
            } catch (BadInputException e) {
                assertThat(e).hasMessageContaining("is damaged");
            }
        }
    }

    @Test
    void aLineTooLongToBufferReadsBackAndIsCheckedLikeAnyOther() throws IOException {
        SampleEvents events = new SampleEvents()
                .launch(1)
                .end(0, Outcome.failed("x".repeat(3 * JournalLine.MAX_BUFFERED)))
                .complete(0, 1);
        byte[] bytes = Journal.encode(events.journal, 0);
        assertThat(replay(bytes).snapshot()).isEqualTo(events.state.snapshot());
        bytes[2 * JournalLine.MAX_BUFFERED] = 'y';
        assertThatThrownBy(() -> replay(bytes)).hasMessageContaining("line 4 is damaged");
    }

    private static byte[] withChecksum(String rest) {
        return SampleEvents.line(rest).getBytes(StandardCharsets.UTF_8);
    }

    private static SweepState replay(byte[] bytes) throws IOException {
        Path directory = Files.createTempDirectory("journal");
        Path file = Files.write(directory.resolve(Journal.NAME), bytes);
        try {
            return StoredSweep.ofDirectory(directory).state();
        } finally {
            Files.delete(file);
            Files.delete(directory);
        }
    }
}
