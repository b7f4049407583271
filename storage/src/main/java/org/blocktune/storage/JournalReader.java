package org.blocktune.storage;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.blocktune.model.BadInputException;
import org.blocktune.model.Json;
import org.blocktune.model.state.SweepState;
import org.blocktune.storage.file.JsonFile;

/** Replays a journal. It changes nothing, so it is safe beside a live coordinator. */
public final class JournalReader {
    private static final ObjectReader READER = Json.MAPPER.readerFor(Journal.Line.class);

    private final Path file;
    private final SweepState sweepState;
    private final ByteArrayOutputStream unfinished = new ByteArrayOutputStream();
    private long lines;
    private long bytes;
    /** Whether a line was cut short, as only the last may be. */
    private boolean incomplete;

    /** {@code file} is what an error names. */
    public JournalReader(Path file, SweepState sweepState) {
        this(file, sweepState, new Journal.End(0, 0));
    }

    /** Reads on from {@code start}, into a state that holds all earlier events. */
    public JournalReader(Path file, SweepState sweepState, Journal.End start) {
        lines = start.lines();
        bytes = lines == 0 ? 0 : start.bytes() + 1;
        this.file = file;
        this.sweepState = sweepState;
    }

    /** Applies every complete line to the state; throws {@link BadInputException} for damage other than an incomplete last line. */
    static Journal.End replay(Path file, SweepState sweepState) throws IOException {
        JournalReader reader = new JournalReader(file, sweepState);
        try (InputStream in = Files.newInputStream(file)) {
            for (byte[] chunk = in.readNBytes(1 << 16); chunk.length > 0; chunk = in.readNBytes(1 << 16)) {
                reader.feed(chunk);
            }
        }
        return reader.finish();
    }

    /** Takes the journal's next bytes, and applies the records that they complete. */
    public void feed(byte[] chunk) {
        int start = 0;
        for (int at = 0; at < chunk.length; at++) {
            if (chunk[at] == '\n') {
                unfinished.write(chunk, start, at - start);
                readLine(unfinished.toByteArray(), true);
                unfinished.reset();
                start = at + 1;
            }
        }
        unfinished.write(chunk, start, chunk.length - start);
    }

    /** At the journal's end: a last record counts if only its line break is missing. */
    public Journal.End finish() {
        readLine(unfinished.toByteArray(), false);
        return new Journal.End(lines, Math.max(0, bytes - 1));
    }

    private void readLine(byte[] line, boolean hasLineBreak) {
        boolean checksumMatches = line.length > Journal.PREFIX_LENGTH
                && Arrays.equals(
                        line,
                        0,
                        Journal.PREFIX_LENGTH,
                        Journal.checksumPrefix(line, Journal.PREFIX_LENGTH, line.length),
                        0,
                        Journal.PREFIX_LENGTH);
        if (checksumMatches && !incomplete) {
            apply(line);
            lines++;
            bytes += line.length + 1;
        } else if (checksumMatches || (hasLineBreak && !incomplete && !hasZeros(line))) {
            throw damaged("its checksum does not match");
        } else {
            incomplete = true;
        }
    }

    /** A power cut can leave zeros in place of blocks that were never synced, and so never acted on. */
    private static boolean hasZeros(byte[] line) {
        return IntStream.range(1, line.length).anyMatch(at -> line[at] == 0 && line[at - 1] == 0);
    }

    private void apply(byte[] bytes) {
        try {
            Journal.Line line = parse(bytes);
            if (line.n() != lines + 1) {
                throw new IllegalArgumentException("it is record " + line.n() + ", so lines were removed or repeated");
            }
            sweepState.apply(line.event());
        } catch (BadInputException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw damaged(JsonFile.reason(e));
        }
    }

    private Journal.Line parse(byte[] bytes) throws IOException {
        try {
            Journal.Line line = READER.readValue(bytes);
            JsonFile.requireFormat(file, line.format(), Journal.FORMAT);
            return line;
        } catch (JsonProcessingException e) {
            JsonFile.requireFormat(
                    file, Json.MAPPER.readTree(bytes).path("format").asInt(), Journal.FORMAT);
            throw e;
        }
    }

    private BadInputException damaged(String why) {
        return new BadInputException(file + ": line " + (lines + 1) + " is damaged (" + why
                + "). Nothing was changed. To go on, restore the file from a backup,"
                + " or move it aside: the sweep then resumes from its snapshot, which may lack the last few results.");
    }
}
