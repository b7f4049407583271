package org.blocktune.cli.launch;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Passes one of mpirun's output streams on to a queue, and takes out the messages of rank 0's {@link SupervisorLink}. It
 * never stops reading, since an mpirun that cannot write forwards no heartbeats and no commands either.
 */
final class OutputRelay {
    /** A message may list the host of every rank. */
    private static final int MAX_MESSAGE_BYTES = 4 << 20;

    private final String mark;
    private final BiConsumer<byte[], Boolean> queue;
    private final Consumer<String> messages;
    /** What has been read and not yet passed on, with one character for each byte. */
    private String pending = "";

    /** {@code queue} takes text, and whether it is essential. */
    OutputRelay(String mark, BiConsumer<byte[], Boolean> queue, Consumer<String> messages) {
        this.mark = mark;
        this.queue = queue;
        this.messages = messages;
    }

    /** Returns at the stream's end. */
    void run(InputStream stream) {
        byte[] buffer = new byte[1 << 16];
        try (stream) {
            for (int count = stream.read(buffer); count >= 0; count = stream.read(buffer)) {
                pending += new String(buffer, 0, count, StandardCharsets.ISO_8859_1);
                relayPending();
            }
        } catch (IOException closed) {
            // mpirun was ended.
        }
        pass(pending.contains(mark) ? "" : pending, false);
    }

    private void relayPending() {
        int from = 0;
        for (int at = pending.indexOf(mark); at >= 0; at = pending.indexOf(mark, from)) {
            pass(pending.substring(from, at), false);
            int end = pending.indexOf('\n', at);
            if (end < 0) {
                pending = pending.length() - at > MAX_MESSAGE_BYTES ? "" : pending.substring(at);
                return;
            }
            int next = pending.indexOf(mark, at + 1);
            // mpirun may splice a message into another, which then ends there.
            from = next >= 0 && next < end ? next : end + 1;
            String message = pending.substring(at + mark.length(), from);
            if (message.startsWith(SupervisorLink.ESSENTIAL)) {
                pass(message.substring(SupervisorLink.ESSENTIAL.length()), true);
            } else {
                messages.accept(message.strip());
            }
        }
        // The progress bar has no line end, so only what may be the start of a mark is held back.
        int held = Math.max(from, pending.length() - mark.length());
        while (!mark.startsWith(pending.substring(held))) {
            held++;
        }
        pass(pending.substring(from, held), false);
        pending = pending.substring(held);
    }

    /** Line by line, so that the queue drops whole lines. */
    private void pass(String text, boolean essential) {
        for (int start = 0; start < text.length(); ) {
            int newline = text.indexOf('\n', start);
            int end = newline < 0 ? text.length() : newline + 1;
            queue.accept(text.substring(start, end).getBytes(StandardCharsets.ISO_8859_1), essential);
            start = end;
        }
    }
}
