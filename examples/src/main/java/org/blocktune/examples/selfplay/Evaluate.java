package org.blocktune.examples.selfplay;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.blocktune.examples.selfplay.Match.MatchResult;

/** Plays trials' agents on seeds that no sweep uses. Each trial after the first that is named also plays the first. */
public final class Evaluate {
    private static final int GAMES = 200;
    private static final long SEED = 1L << 50;

    private Evaluate() {}

    public static void main(String[] directories) {
        try {
            evaluate(directories);
        } catch (IOException e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
    }

    private static void evaluate(String[] directories) throws IOException {
        if (directories.length == 0) {
            throw new IOException("name one or more trials' directories, such as runs/selfplay/trials/0");
        }
        Agent first = read(directories[0]);
        for (int i = 0; i < directories.length; i++) {
            Agent agent = read(directories[i]);
            Board board = agent.board();
            Player untrained = agent.untrained(SEED).player();
            Match match = new Match(board, GAMES, SEED);
            System.out.println(directories[i]);
            print("trained against random play", match.play(agent.player(), Player.RANDOM));
            print("untrained against random play", match.play(untrained, Player.RANDOM));
            print("trained against untrained", match.play(agent.player(), untrained));
            Player longer = SelfPlay.opponent(board, 4 * agent.simulations(), SEED);
            print("trained against a 4x search", match.play(agent.player(), longer));
            if (i > 0
                    && board.columns() == first.board().columns()
                    && board.rows() == first.board().rows()) {
                print("trained against the first", match.play(agent.player(), first.player()));
            }
        }
    }

    private static Agent read(String directory) throws IOException {
        Path file = Path.of(directory, Agent.FILE);
        if (!Files.exists(file)) {
            throw new IOException(directory + " has no " + Agent.FILE + "; name the directory of a selfplay trial");
        }
        return Agent.read(file);
    }

    private static void print(String who, MatchResult result) {
        System.out.printf(
                Locale.ROOT,
                "  %-30s %3d won, %3d drawn, %3d lost: score %.1f%%%n",
                who,
                result.wins(),
                result.draws(),
                result.losses(),
                100 * result.score());
    }
}
