package org.blocktune.worker.command;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;

/**
 * Chooses a block's rendezvous ports. A program binds its port seconds after the choice, so being free now is not
 * enough: each block has a range of its own, below the ports that the kernel hands to outgoing connections (from 32768)
 * and below PyTorch's defaults (29400 and 29500).
 */
final class RendezvousPorts {
    private static final int FIRST = 12_000;
    private static final int RANGES = 2_000;
    private static final int WIDTH = 8;

    private final int first;
    private int turn;

    /** The sweep's directory shifts all its ranges, which keeps two sweeps on one host apart as a rule. */
    RendezvousPorts(String sweepDirectory, int block) {
        first = FIRST + WIDTH * Math.floorMod(sweepDirectory.hashCode() * 1_009L + block, RANGES);
    }

    synchronized int next() {
        IOException refusal = null;
        for (int tried = 0; tried <= WIDTH; tried++) {
            turn = (turn + 1) % WIDTH;
            // With the whole range taken, port 0 lets the kernel choose.
            try (ServerSocket socket = new ServerSocket(tried < WIDTH ? first + turn : 0)) {
                return socket.getLocalPort();
            } catch (IOException taken) {
                refusal = taken;
            }
        }
        throw new UncheckedIOException("no port is free for the rendezvous", refusal);
    }
}
