package org.blocktune.benchmarks.soak;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A line of the trace. The trials and the soak all append to one file, so its order is that in which things happened.
 *
 * @param leader the process id of a block's leader, which names the block in one launch; 0 for none
 */
record TraceEntry(Kind kind, long leader, int trial, int attempt, double number) {
    static final String FILE = "trace";

    enum Kind {
        /** An attempt began. The number is when the result that it found saved was put there, in seconds, or 0. */
        BEGAN,
        /** An attempt is about to give the number as its result. */
        ENDED,
        /** The launcher printed the trial's result. */
        PRINTED,
        /** A signal that can cost the block its trial is about to be sent. */
        SIGNALLED,
        /** What was frozen by the block's last signal is about to be woken. The number is when it was frozen. */
        WOKEN
    }

    static List<TraceEntry> read(Path folder) throws IOException {
        return Files.readAllLines(folder.resolve(FILE)).stream()
                .map(TraceEntry::parse)
                .toList();
    }

    static TraceEntry parse(String line) {
        String[] words = line.split(" ", -1);
        return new TraceEntry(
                Kind.valueOf(words[0]),
                Long.parseLong(words[1]),
                Integer.parseInt(words[2]),
                Integer.parseInt(words[3]),
                Double.parseDouble(words[4]));
    }

    void append(Path folder) {
        // Not a channel, which the interrupt that stops a Java trial would close.
        try (OutputStream out = new FileOutputStream(folder.resolve(FILE).toFile(), true)) {
            String line = kind + " " + leader + " " + trial + " " + attempt + " " + number + "\n";
            out.write(line.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
