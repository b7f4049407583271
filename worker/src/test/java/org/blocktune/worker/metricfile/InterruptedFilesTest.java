package org.blocktune.worker.metricfile;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.objective.ObjectiveSpec.Restarts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** However a script writes its files, and at whichever bytes its attempts are cut, they read as one undisturbed run. */
class InterruptedFilesTest {
    private static final int SEEDS = Integer.getInteger("interruption.outputs", 300);
    private static final int EPOCHS = 5;

    private enum Format {
        CSV("m.csv", "epoch,loss,acc\r\n"),
        SPARSE_CSV("m.csv", "epoch,step,loss,acc,lr\n"),
        JSON_LINES("m.jsonl", ""),
        EVENTS("events.out.tfevents.1", "");

        final String file;
        final String header;

        Format(String file, String header) {
            this.file = file;
            this.header = header;
        }

        byte[] epoch(int epoch, double loss) {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            int step = 10 * epoch + 9;
            if (this == EVENTS) {
                out.writeBytes(EventBytes.scalar("loss", step, loss));
                out.writeBytes(EventBytes.scalar("acc", step, 1 - loss));
                out.writeBytes(EventBytes.scalar("epoch", step, epoch));
            }
            out.writeBytes((switch (this) {
                        case CSV -> epoch + "," + loss + "," + (1 - loss) + "\r\n";
                        case SPARSE_CSV ->
                            epoch + "," + (step - 5) + ",,,0.1\n" + epoch + "," + step + "," + loss + "," + (1 - loss)
                                    + ",\n";
                        case JSON_LINES ->
                            "{\"epoch\": " + epoch + ", \"loss\": " + loss + ", \"acc\": " + (1 - loss) + "}\n";
                        case EVENTS -> "";
                    })
                    .getBytes(StandardCharsets.UTF_8));
            return out.toByteArray();
        }
    }

    /** What a later attempt does with the file. */
    private enum Resuming {
        APPENDS,
        TRUNCATES,
        /** Truncates, and writes the history from its checkpoint first. */
        REWRITES,
        TAKES_A_NEW_FOLDER
    }

    @TempDir
    Path folder;

    @Test
    void theAttemptsReadAsOneRun() {
        for (long seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed * 7919);
            Format format = Format.values()[(int) (seed % 4)];
            Resuming resuming = Resuming.values()[(int) (seed / 4 % 4)];
            double[] truth = losses(random);
            boolean deterministic = random.nextBoolean();
            boolean keepsCheckpoint = random.nextInt(4) > 0;
            FileTrial trial = trial("cut-" + seed, seed);
            int saved = 0;
            for (int attempt = 0, stops = 1 + random.nextInt(3); attempt <= stops; attempt++) {
                int next = attempt == stops ? EPOCHS : keepsCheckpoint ? random.nextInt(saved, EPOCHS + 1) : 0;
                String file = (resuming == Resuming.TAKES_A_NEW_FOLDER ? "version_" + attempt + "/" : "") + format.file;
                trial.start();
                if (attempt == 0 || resuming != Resuming.APPENDS) {
                    trial.write(file, format.header);
                }
                int first = resuming == Resuming.REWRITES ? 0 : saved;
                write(trial, file, epochs(format, truth, first, next), random);
                byte[] unsaved =
                        epochs(format, deterministic ? truth : losses(random), next, Math.min(next + 2, EPOCHS));
                write(trial, file, Arrays.copyOf(unsaved, random.nextInt(unsaved.length + 1)), random);
                if (attempt < stops && random.nextBoolean()) {
                    trial.stop();
                }
                saved = next;
            }
            FileTrial whole = trial("whole-" + seed, seed).start().write(format.file, format.header);
            whole.write(format.file, epochs(format, truth, 0, EPOCHS), true);
            assertThat(describe(trial))
                    .as("seed %d: %s that %s", seed, format, resuming)
                    .isEqualTo(describe(whole))
                    .startsWith("COMPLETE")
                    .endsWith(IntStream.range(0, EPOCHS)
                            .mapToObj(epoch -> epoch + ":" + truth[epoch])
                            .collect(Collectors.joining(" ")));
        }
    }

    /** {@code |} ends an attempt. In each, {@code >} writes a file, {@code +} appends to one, and {@code ~} ends a line. */
    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
        m.csv>loss~5~4~|m.csv+3~ # AUTO # 3.0 # 1:5.0 2:4.0 3:3.0
        m.csv>loss~5~4~|m.csv>loss~3~2~ # AUTO # 2.0 # 1:5.0 2:4.0 3:3.0 4:2.0
        m.csv>loss~5~4~|m.csv>loss~5~4~3~ # AUTO # 3.0 # 1:5.0 2:4.0 3:3.0
        v0/m.csv>loss~5~4~|v1/m.csv>loss~5~4~3~ # AUTO # 3.0 # 1:5.0 2:4.0 3:3.0
        m.json>{"loss": 5}|m.json>{"loss": 4} # AUTO # 4.0 #
        m.json>{"loss": 5}|x.json>{} # AUTO # 5.0 #
        m.json>{~"loss": 0.1|m.json>{~"loss": 0.125~} # AUTO # 0.125 #
        m.csv>epoch,loss~1,0.1|m.csv>epoch,loss~1,0.125~ # AUTO # 0.125 # 1:0.125
        m.csv>epoch,loss~1,5~2,4|m.csv+~3,3 # AUTO # 3.0 # 1:5.0 2:4.0 3:3.0
        m.csv>epoch,loss~1,5~2,0.1|x.json>{} # AUTO # 5.0 # 1:5.0
        m.csv>epoch,loss~1,5~2,0.1|m.csv+epoch,loss~2,4~ # AUTO # 4.0 # 1:5.0 2:4.0
        m.csv>epoch,loss~1,5~2,4~&r.json>{"loss": 1}|m.csv+3,3~ # AUTO # 3.0 # 1:5.0 2:4.0 3:3.0
        m.csv>epoch,loss~1,5~2,4~|m.csv+3,3~&r.json>{"loss": 1} # AUTO # 1.0 # 1:5.0 2:4.0 3:3.0
        m.csv>epoch,loss~1,5~2,4~|m.csv>epoch,loss~3,~ # AUTO # FAILED # 1:5.0 2:4.0
        fold0/m.csv>epoch,loss~1,5~2,4~&fold1/m.csv>epoch,loss~1,9~|fold1/m.csv>epoch,loss~1,7~2,6~ # AUTO # 5.0 # 1:5.0 2:4.0
        v0/m.csv>epoch,loss~1,5~2,4~&v1/m.csv>epoch,loss~1,9~|v2/m.csv>epoch,loss~1,7~2,6~ # MEAN # 5.0 # 1:5.0 2:4.0
        v0/m.csv>epoch,loss~1,5~2,4~|v1/m.csv>epoch,loss~1,7~2,6~ # MEAN # 5.0 # 1:5.0 2:4.0
        m.csv>epoch,loss~1,5~2,4~1,9~|m.csv+1,5~2,4~1,7~2,6~ # MEAN # 5.0 # 1:5.0 2:4.0
        m.csv>epoch,loss~1,1~2,1~1,9~|m.csv>epoch,loss~1,5~2,4~1,7~2,6~ # MEAN # 5.0 # 1:5.0 2:4.0
        a.json>{"loss": 4}|b.json>{"loss": 6} # MEAN # 5.0 #
        """)
    void theseAttemptsGiveThisCurve(String attempts, Restarts restarts, String result, String steps) {
        FileTrial trial = new FileTrial(folder);
        trial.restarts = restarts;
        for (String attempt : attempts.split("\\|")) {
            trial.start();
            for (String file : attempt.split("&")) {
                String[] parts = file.replace('~', '\n').split("[>+]", 2);
                trial.write(parts[0], parts[1].getBytes(StandardCharsets.UTF_8), file.contains("+"));
            }
        }
        assertThat(trial.result().split(" ")[0]).isEqualTo(result);
        assertThat(trial.steps()).isEqualTo(steps == null ? "" : steps);
    }

    private FileTrial trial(String name, long seed) {
        FileTrial trial = new FileTrial(folder.resolve(name));
        trial.best = seed % 3 == 1;
        trial.meanOfLast = seed % 3 == 2 ? 3 : 0;
        trial.recorded = List.of("acc");
        return trial;
    }

    /** Floats, so that every format holds them exactly. */
    private static double[] losses(Random random) {
        return random.doubles(EPOCHS).map(loss -> (float) loss).toArray();
    }

    private static byte[] epochs(Format format, double[] losses, int from, int to) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        IntStream.range(from, to).forEach(epoch -> out.writeBytes(format.epoch(epoch, losses[epoch])));
        return out.toByteArray();
    }

    /** In random pieces, some of which the reader sees. */
    private static void write(FileTrial trial, String file, byte[] bytes, Random random) {
        for (int at = 0, end; at < bytes.length; at = end) {
            end = random.nextInt(at + 1, bytes.length + 1);
            trial.write(file, Arrays.copyOfRange(bytes, at, end), true);
            if (random.nextBoolean()) {
                trial.poll();
            }
        }
    }

    private static String describe(FileTrial trial) {
        Outcome outcome = trial.end();
        return outcome.kind() + " " + outcome.value() + " " + outcome.error() + " " + outcome.metrics() + " "
                + outcome.readout() + " " + trial.steps();
    }
}
