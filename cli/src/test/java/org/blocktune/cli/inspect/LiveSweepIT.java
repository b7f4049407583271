package org.blocktune.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.blocktune.cli.Cli;
import org.blocktune.report.FakeSweep;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Watching a real sweep, whose trial n ends once the file go-n exists. */
class LiveSweepIT {
    @TempDir
    private Path folder;

    private Cli run() throws IOException {
        Files.writeString(folder.resolve("trial.sh"), """
                echo "started $SAY"
                until [ -e "go-$BLOCKTUNE_TRIAL" ]; do sleep 0.05; done
                echo "loss=$((10 - BLOCKTUNE_TRIAL))"
                """);
        Files.writeString(folder.resolve("s.yaml"), """
                objective: {command: [bash, trial.sh, "{x}"]}
                space: {x: {type: real, low: 0, high: 1}}
                optimizer: random
                trials: 3
                """);
        release(0);
        Cli run = Cli.blocktune(folder, Map.of("SAY", FakeSweep.HOSTILE), "run", "s.yaml");
        return run.runsUntil(() -> Files.exists(folder.resolve("runs/s/trials/1/rank-0.log")));
    }

    private void release(int trial) throws IOException {
        Files.writeString(folder.resolve("go-" + trial), "");
    }

    private String answer(String command) throws IOException {
        try (Cli cli = Cli.blocktune(folder, command, "runs/s")) {
            return cli.exits(0).out();
        }
    }

    @Test
    void statusTellsARunningSweepFromACrashedAndAFinishedOne() throws IOException {
        try (Cli run = run()) {
            assertThat(answer("status")).startsWith("s: running\n").contains("1 of 3: 1 complete, 1 running");
            run.kill();
        }
        assertThat(answer("status")).startsWith("s: crashed\n").contains("1 complete, 1 interrupted");
        release(1);
        release(2);
        try (Cli run = run()) {
            run.exits(0);
        }
        assertThat(answer("status")).startsWith("s: finished\n").contains("loss=8, from trial 2", "over 2 launches");
        assertThat(folder.resolve(answer("report").strip())).content().contains("\"state\":\"finished\"");
    }

    @Test
    @Tag("system")
    void theDashboardShowsNewTrialsTheirLogsAndACrash() throws IOException {
        try (Cli run = run();
                Cli dashboard = Cli.blocktune(folder, "dashboard", "runs/s");
                Browser browser = new Browser()) {
            dashboard.runsUntil(() -> dashboard.out().contains("Ctrl-C"));
            assertThat(dashboard.out()).containsPattern("(?s)127.0.0.1:(\\d+)/.*ssh -N -L \\1:127.0.0.1:\\1 ");
            String address = dashboard.out().split("\\s")[1];
            browser.open(address);
            assertThat(browser.text("#state")).isEqualTo("running");
            assertThat(browser.series("#by-trial", "complete")).isEqualTo("[[0,10,0]]");

            // In one step, since each update replaces the row of a running trial.
            browser.eval("document.querySelector(arguments[0]).click()", "#trials tr[data-trial='1']");
            Cli.waitUntil(() -> browser.text("#log").contains("started " + FakeSweep.HOSTILE));
            release(1);
            Cli.waitUntil(() -> browser.text("#log").contains("loss=9"));
            Cli.waitUntil(() -> browser.series("#by-trial", "complete").equals("[[0,10,0],[1,9,1]]"));
            assertThat(browser.text("#best")).contains("trial 1");

            run.kill();
            Cli.waitUntil(() -> browser.text("#state").equals("crashed"));
            browser.assertNoErrorsOrOtherRequests(address.substring(0, address.indexOf('?')));
            dashboard.kill();
            Cli.waitUntil(() -> browser.text("#offline").contains("does not answer"));
        }
    }
}
