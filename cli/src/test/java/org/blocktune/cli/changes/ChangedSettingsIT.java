package org.blocktune.cli.changes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.blocktune.cli.Cli;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a new metric, command, parameter, grid or first point means for the trials so far. */
@Tag("slow")
class ChangedSettingsIT extends ProjectCase {
    @Test
    void anOldTrialCountsOnlyByItsValueOfTheNewMetric() throws IOException {
        write("t.sh", "if [ $1 = 1 ]; then echo loss=29; else echo loss=2$1 acc=0.$1; fi");
        write("s.yaml", SCRIPT, upTo(1000), "optimizer: random", "first: [{x: 1}, {x: 2}, {x: 3}]", "trials: 3");
        run().exits(0);
        assertThat(run("--set", "metric=acc", "--accept-changes").exits(0).out())
                .contains("Best: acc=0.3, from trial 2");
        assertThat(column("/value")).startsWith("null", "0.2", "0.3");
    }

    @Test
    void theBestCommandIsTheOneThatItsTrialRan() throws IOException {
        write("t.sh", "echo loss=$1");
        write("s.yaml", "objective: {command: [sh, t.sh, '{x}', --wd, '0.1']}", upTo(1), GRID);
        run().exits(0);
        write("s.yaml", "objective: {command: [sh, t.sh, '{x}', --wd, '{wd}']}", "space: {x: [2], wd: [0.2]}", GRID);
        run("--accept-changes").exits(0);
        assertThat(column("/params/wd")).containsExactly("", "0.2");
        for (String source : List.of("", "coordinator-s.json", "coordinator-s.snapshot")) {
            assertThat(inspect(0, "best", "runs/s/" + source, "--command")).contains("sh t.sh 1 --wd 0.1)");
        }
    }

    @Test
    void anAddedParameterIsNamedAndTheCountsStayTrue() throws IOException {
        write("t.sh", "[ $1 -le 2 ] || [ -e go ] || { touch waiting; sleep 600; }", "echo loss=$1");
        String objective = "objective: {command: [sh, t.sh, '{x}', '{args}']}";
        write("s.yaml", objective, upTo(3), GRID);
        Cli job = run().runsUntil(() -> exists("waiting"));
        job.process().destroy();
        job.exits(75);

        write("go");
        write("s.yaml", objective, "space: {x: [1, 2, 3], decay: [0.5]}", GRID);
        Cli next = run().exits(0);
        assertThat(next.err()).contains("gained decay", "2 results", "1 interrupted trial");
        assertThat(next.out())
                .contains("from 2 of 5 trials", "5/5", "5 complete")
                .doesNotContain("to run again");
        assertThat(inspect(0, "status", "runs/s")).contains("5 of 5", "not to run again");
    }

    @Test
    void everyPointOfTheGridAsItIsNowRuns() throws IOException {
        write("t.sh", "echo loss=$BLOCKTUNE_TRIAL");
        write(
                "s.yaml",
                "objective: {command: [sh, t.sh, '{args}']}",
                "space: {x: {type: real, low: 0, high: 1}, y: {type: real, low: 0, high: 1}}",
                "optimizer: {type: grid, points: 11}",
                "first: [{x: 0.55, y: 0.55}]");
        assertThat(inspect(0, "check", "s.yaml")).contains("122 trials", "121 points");
        assertThat(run("--local", "2").exits(0).out()).contains("122 trials", "122/122", "x=1 y=1 ");
        assertThat(history().get("stop_reason").asText()).isEqualTo("exhausted");

        // The four corners have run.
        assertThat(run("--set", "optimizer.points=4").exits(0).out()).contains("from 122 of 134 trials", "134/134");
        assertThat(column("/params")).hasSize(134);
        assertThat(inspect(0, "status", "runs/s")).contains("134 of 134");
    }

    @Test
    void aGridIsCountedTrulyAndAHugeOneNeedsABudget() throws IOException {
        write("t.sh", "echo loss=1");
        String objective = "objective: {command: [sh, t.sh, '{args}']}";
        write(
                "s.yaml",
                objective,
                GRID,
                "space: {x: [1, 2], s: [adam, sgd], m: {type: real, low: 0, high: 1, when: {s: [sgd]}}}");
        assertThat(inspect(0, "check", "s.yaml")).contains("12 trials", "12 points");
        assertThat(inspect(2, "check", "s.yaml", "--set", "optimizer.points=2000000000"))
                .contains("optimizer.points", "up to 100000000");

        write("s.yaml", objective, GRID, "space: {x: &wide {type: int, low: 1, high: 1000000}, y: *wide}");
        assertThat(inspect(2, "check", "s.yaml")).contains("1,000,000,000,000 points", "`trials`");
        assertThat(inspect(0, "check", "s.yaml", "--trials", "3")).contains("3 trials", "1,000,000,000,000 points");
    }

    @Test
    void aFailedPointRunsAgainOnceItIsListedAsFirst() throws IOException {
        write("t.sh", "echo $1 >>calls", "[ $1 != 2 ] || [ -e fixed ] || exit 1", "echo loss=$1");
        write("s.yaml", SCRIPT, upTo(3), GRID);
        run().exits(0);
        write("fixed");
        assertThat(run("--set", "first=[{x: 2}, {x: 3}]").exits(0).out()).contains("complete  loss=2  x=2");
        assertThat(folder.resolve("calls")).hasContent("1\n2\n3\n2");
    }
}
