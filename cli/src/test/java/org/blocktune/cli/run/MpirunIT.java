package org.blocktune.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.blocktune.cli.Cli;
import org.blocktune.storage.file.SavedResultFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sweeps under real mpirun. */
class MpirunIT extends SweepCase {
    @ParameterizedTest
    @CsvSource({"bayesian, 1, 3", "bayesian, 2, 3", "genetic, 1, 3", "genetic, 2, 5"})
    void aSweepRunsToItsBudget(String optimizer, int blockSize, int ranks) throws IOException {
        sweep("", "optimizer: " + optimizer, "block_size: " + blockSize, "trials: 30");
        Cli run = mpirun(ranks, "run s.yaml").exits(0).leavesNoProcess();

        JsonNode history = history();
        assertThat(history.get("stop_reason").asText()).isEqualTo("budget");
        assertThat(column("/state")).hasSize(30).containsOnly("complete");
        assertThat(column("/value")).isEqualTo(column("/params/x")).doesNotHaveDuplicates();
        assertThat(column("/metrics/mean_rank")).containsOnly("" + (blockSize + 1) / 2.0);
        assertThat(column("/metrics/mpi")).containsOnly("1.0");
        assertThat(Set.copyOf(column("/block"))).hasSize((ranks - 1) / blockSize);
        assertThat(history.at("/best/value").asDouble())
                .isLessThan(0.1)
                .isEqualTo(history.get("tell")
                        .get(history.get("tell").size() - 1)
                        .get("fY")
                        .asDouble());
        assertThat(history.get("tell")
                        .valueStream()
                        .mapToInt(batch -> batch.get("Hash").size())
                        .sum())
                .isEqualTo(30);
        assertThat(history.has("load")).isFalse();
        assertThat(folder.resolve("runs/s").resolve(history.get("save").asText()))
                .isRegularFile();
        assertThat(run.out().lines().filter(line -> line.startsWith("trial "))).hasSize(30);
    }

    @Test
    void aFailureOnAnyRankFailsOneTrialAndALeftOverRankIsMentioned() throws IOException {
        sweep("mode: trouble", "optimizer: random", "block_size: 2", "trials: 7");
        assertThat(mpirun(4, "run s.yaml").exits(0).err())
                .containsOnlyOnce("1 worker rank of 3 will stay idle")
                .contains("mpirun -n 5");
        assertThat(column("/state"))
                .containsExactly("complete", "failed", "complete", "failed", "complete", "failed", "complete");
        assertThat(column("/error").get(1))
                .startsWith("rank 1")
                .contains("ArithmeticException: member broke", "Probe.failSomeTrials");
        assertThat(column("/error").get(3)).startsWith("rank 0").contains("leader broke");
        assertThat(column("/error").get(5)).contains("Infinity, not a finite number");
        assertThat(folder.resolve("runs/s/trials/0/rank-1.log")).hasContent("hello from 1");
    }

    @Test
    void pruningStopsEveryRankOfAJavaBlock() throws IOException {
        sweep(
                "mode: steps",
                "optimizer: random",
                "block_size: 4",
                "trials: 6",
                "pruning: {type: asha, min_step: 3, factor: 3}",
                "first: [{x: 0.1}, {x: 0.2}, {x: 0.3}, {x: 0.8}, {x: 0.9}, {x: 0.01}]");
        mpirun(5, "run s.yaml").exits(0).leavesNoProcess();
        assertThat(column("/state")).endsWith("pruned", "pruned", "complete");
        assertThat(history().at("/trials/4/steps")).hasSize(3);
        assertThat(history().at("/best/trial").asInt()).isEqualTo(5);
    }

    @Test
    void aTimeoutInterruptsAJavaTrialAndOneThatWillNotStopCostsOnlyItsBlock() throws IOException {
        sweep("mode: hang", "optimizer: random", "trials: 4", "trial_timeout: 3s");
        assertThat(mpirun(3, "run s.yaml").exits(0).leavesNoProcess().err()).contains("no trial until trial 1 stops");
        assertThat(column("/state")).containsExactly("failed", "failed", "complete", "complete");
        assertThat(column("/error").subList(0, 2)).allMatch(error -> error.startsWith("timeout"));
    }

    @Test
    void afterKill9TheSameCommandMeetsTheBudgetWithEveryPrintedResult() throws IOException {
        sweep("hold_from: 6", "optimizer: sobol", "trials: 14");
        Cli killed = mpirun(5, "run s.yaml");
        killed.runsUntil(() -> calls().size() == 10
                        && killed.out()
                                        .lines()
                                        .filter(line -> line.startsWith("trial "))
                                        .count()
                                == 6)
                .kill();
        List<String> before = calls();
        assertThat(blocktune("status runs/s").exits(0).out()).containsIgnoringCase("crashed");

        Files.createFile(folder.resolve("go"));
        mpirun(5, "run s.yaml").exits(0);
        assertThat(column("/state")).hasSize(14).containsOnly("complete");
        assertThat(column("/attempts")).containsExactly("1 1 1 1 1 1 2 2 2 2 1 1 1 1".split(" "));
        assertThat(calls()).hasSize(18);
        for (String call : before) {
            String[] words = call.split(" ");
            assertThat(history().at("/trials/" + words[0] + "/value").asDouble())
                    .isEqualTo(Double.parseDouble(words[2]));
        }
        assertThat(history().get("load").asText()).isEqualTo("coordinator-s.snapshot");
    }

    @Test
    void resultsThatFinishWhileTheCoordinatorIsDownAreAdopted() throws IOException {
        sweep("hold_from: 0", "optimizer: random", "trials: 2");
        Cli job = mpirun(3, "run s.yaml").runsUntil(() -> calls().size() == 2);
        Cli.signal("STOP", job.rank(0).pid());
        Files.createFile(folder.resolve("go"));
        job.runsUntil(() -> Stream.of(0, 1)
                        .allMatch(id -> SavedResultFile.read(folder.resolve("runs/s/trials/" + id))
                                .isPresent()))
                .kill();

        blocktune("resume runs/s").exits(0);
        assertThat(column("/state")).containsExactly("complete", "complete");
        assertThat(calls()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"--set space.x.low=5, above", "--block-size 3, a block needs 3 worker ranks", "--bogus, Unknown option"
    })
    void badInputIsSaidOnceAndLeavesNoRankAndNoFile(String flags, String said) throws IOException {
        sweep("");
        assertThat(mpirun(3, "run s.yaml " + flags).exits(2).leavesNoProcess().err())
                .containsOnlyOnce(said);
        assertThat(folder.resolve("runs")).doesNotExist();
    }
}
