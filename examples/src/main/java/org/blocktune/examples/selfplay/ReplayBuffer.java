package org.blocktune.examples.selfplay;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.random.RandomGenerator;
import org.blocktune.examples.network.Checkpoint;

/**
 * One rank's replay buffer: the positions of its last {@code window} iterations. On disk it is a file an iteration, so
 * nothing is written twice. There are {@code window + 1} files, used in turn: the spare one takes the iteration in
 * progress, so an interruption costs nothing that the last finished iteration had.
 */
final class ReplayBuffer {
    private final Path folder;
    private final int window;
    private final Deque<List<Position>> iterations = new ArrayDeque<>();
    private final List<Position> won = new ArrayList<>();
    private final List<Position> others = new ArrayList<>();

    /** The buffer as it stood after the iteration {@code finished}: empty, if that is 0. */
    ReplayBuffer(Path folder, int window, int finished) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.window = window;
        for (int iteration = Math.max(1, finished - window + 1); iteration <= finished; iteration++) {
            iterations.add(Checkpoint.read(file(iteration)).stream()
                    .map(ReplayBuffer::decode)
                    .toList());
        }
        splitByOutcome();
    }

    /** Saves an iteration's positions, and forgets the oldest iteration if there are now too many. */
    void add(int iteration, List<Position> positions) throws IOException {
        Checkpoint.save(
                file(iteration), positions.stream().map(ReplayBuffer::encode).toArray(double[][]::new));
        iterations.addLast(positions);
        if (iterations.size() > window) {
            iterations.removeFirst();
        }
        splitByOutcome();
    }

    /** Half from games that the player to move went on to win, and half from the others, while there are both. */
    List<Position> sample(int count, RandomGenerator random) {
        List<Position> batch = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            List<Position> kind = i % 2 == 0 && !won.isEmpty() ? won : others;
            batch.add(kind.get(random.nextInt(kind.size())));
        }
        return batch;
    }

    private void splitByOutcome() {
        won.clear();
        others.clear();
        for (List<Position> positions : iterations) {
            for (Position position : positions) {
                (position.outcome() == 1 ? won : others).add(position);
            }
        }
    }

    private Path file(int iteration) {
        return folder.resolve(iteration % (window + 1) + ".positions");
    }

    /** A double holds 53 bits, so a bitboard takes two. */
    private static double[] encode(Position position) {
        double[] row = new double[5 + position.policy().length];
        row[0] = (double) (position.mine() >>> 32);
        row[1] = (double) (position.mine() & 0xFFFFFFFFL);
        row[2] = (double) (position.theirs() >>> 32);
        row[3] = (double) (position.theirs() & 0xFFFFFFFFL);
        row[4] = position.outcome();
        System.arraycopy(position.policy(), 0, row, 5, position.policy().length);
        return row;
    }

    private static Position decode(double[] row) {
        return new Position(
                ((long) row[0] << 32) | (long) row[1],
                ((long) row[2] << 32) | (long) row[3],
                Arrays.copyOfRange(row, 5, row.length),
                (int) row[4]);
    }
}
