package org.blocktune.cli.interruption;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import org.blocktune.worker.Objective;
import org.blocktune.worker.Trial;

/** Reports 400 steps, with a checkpoint after every 70th. It waits at the step that the file {@code stop} names, and swallows the stop. */
public final class CheckpointingObjective implements Objective {
    private static final int STEPS = 400;

    @Override
    public double evaluate(Trial trial) throws IOException {
        Path checkpoint = trial.directory().resolve("checkpoint");
        int stop = Integer.parseInt(Files.readString(trial.sweepFolder().resolve("stop")));
        int step = Files.exists(checkpoint) ? Integer.parseInt(Files.readString(checkpoint)) : 0;
        while (++step <= STEPS) {
            if (step == 1) {
                trial.record("size", 7);
            }
            trial.report(step, 1.0 / step);
            if (step % 70 == 0 || step == STEPS) {
                Files.writeString(checkpoint, "" + step);
            }
            if (step == stop) {
                Files.writeString(trial.sweepFolder().resolve("waiting-" + stop), "");
                try {
                    new CountDownLatch(1).await();
                } catch (InterruptedException stopped) {
                    return -1;
                }
            }
        }
        return 0.5;
    }
}
