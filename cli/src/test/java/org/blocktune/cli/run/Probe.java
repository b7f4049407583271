package org.blocktune.cli.run;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.blocktune.worker.Block;
import org.blocktune.worker.Objective;
import org.blocktune.worker.Trial;

/** An objective that does what its {@code mode} argument says, and notes each call in the file {@code calls}. */
public final class Probe implements Objective {
    @Override
    public double evaluate(Trial trial) throws Exception {
        Block block = trial.block();
        Path folder = trial.sweepFolder();
        double x = trial.params().real("x");
        String mode = trial.args().text("mode", "");
        if (block.isLeader()) {
            Files.writeString(
                    folder.resolve("calls"),
                    trial.id() + " " + trial.attempt() + " " + x + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        }
        if (trial.id() >= trial.args().integer("hold_from", Integer.MAX_VALUE)) {
            long start = System.nanoTime();
            // Over a second, so that the leader saves the result.
            while (!Files.exists(folder.resolve("go"))
                    || (trial.attempt() == 1 && System.nanoTime() - start < 1_100_000_000L)) {
                Thread.sleep(20);
            }
        }
        if (mode.equals("typo") && !Files.exists(folder.resolve("fixed"))) {
            throw new IllegalStateException("no module named torhc");
        } else if (mode.equals("trouble")) {
            failSomeTrials(trial);
        } else if (mode.equals("hang") && trial.id() < 2 && block.rank() == block.size() - 1) {
            hang(trial.id() == 1);
        }
        for (int step = 1; mode.equals("steps") && step <= 9; step++) {
            block.barrier();
            trial.report(step, x + 1.0 / step);
        }
        double[] shares = {x, block.rank() + 1};
        block.average(shares);
        trial.record("mean_rank", shares[1]);
        trial.record("mpi", block.usesMpi() ? 1 : 0);
        return mode.equals("trouble") && trial.id() == 5 ? Double.POSITIVE_INFINITY : shares[0];
    }

    private static void failSomeTrials(Trial trial) {
        System.out.println("hello from " + trial.block().rank());
        if (trial.id() == 1 && trial.block().rank() == 1) {
            throw new ArithmeticException("member broke");
        } else if (trial.id() == 3 && trial.block().isLeader()) {
            throw new StackOverflowError("leader broke");
        }
    }

    private static void hang(boolean ignoresInterrupts) throws InterruptedException {
        if (ignoresInterrupts) {
            new Semaphore(0).acquireUninterruptibly();
        }
        new CountDownLatch(1).await();
    }
}
