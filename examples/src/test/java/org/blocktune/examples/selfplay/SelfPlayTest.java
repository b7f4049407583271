package org.blocktune.examples.selfplay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.blocktune.worker.LocalTrials;
import org.blocktune.worker.Params;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelfPlayTest {
    private static final Params TINY = Params.parse(
            "iterations=5 games=7 steps=12 simulations=6 hidden=8 window=2 arena_games=8 score_games=8 opponent_simulations=6"
                    .split(" "));

    @TempDir
    Path folder;

    @Test
    void learnsToBeatTheSameSearchUntrained() throws IOException {
        LocalTrials.of(SelfPlay::new)
                .ranks(2)
                .args(Map.of("iterations", 4, "games", 160, "steps", 120, "score_games", 2))
                .run(Map.of("lr", 0.005, "hidden", 32), folder);
        Agent agent = Agent.read(folder.resolve(Agent.FILE));
        Match.MatchResult result = new Match(agent.board(), 200, 99)
                .play(agent.player(), agent.untrained(99).player());
        assertThat(result.score()).isGreaterThan(0.65);
    }

    @Test
    void anInterruptedTrialGoesOnAsIfNothingHadHappened() {
        Map<String, Double> params = Map.of("win_ratio", 0.3);
        LocalTrials.Result whole = tiny().run(params, folder.resolve("whole"));
        tiny().stopWhen((step, score) -> step == 3).run(params, folder.resolve("split"));
        LocalTrials.Result rest = tiny().attempt(2).run(params, folder.resolve("split"));

        assertThat(rest.steps())
                .containsOnlyKeys(4L, 5L)
                .isEqualTo(whole.steps().tailMap(4L));
        assertThat(rest.metrics()).isEqualTo(whole.metrics());
        assertThat(folder.resolve("split/checkpoint")).hasSameBinaryContentAs(folder.resolve("whole/checkpoint"));
    }

    @Test
    void aCandidateThatFallsShortOfTheWinRatioIsNotPromoted() throws IOException {
        LocalTrials.Result result = tiny().seed(5).run(Map.of("win_ratio", 0.99), folder);
        Agent best = Agent.read(folder.resolve(Agent.FILE));
        assertThat(result.metrics()).containsEntry("promotions", 0.0);
        assertThat(best.weights()).isEqualTo(best.untrained(5).weights());
    }

    @ParameterizedTest
    @CsvSource({
        "games=2,'games'",
        "arena_games=7,even number",
        "win_ratio=55,'win_ratio'",
        "noise=2,noise must",
        "lr=1e300,diverged"
    })
    void aBadSettingFailsTheTrialByName(String setting, String message) {
        assertThatThrownBy(() -> tiny().run(Params.parse(setting).asMap(), folder))
                .hasMessageContaining(message);
    }

    private static LocalTrials tiny() {
        return LocalTrials.of(SelfPlay::new).ranks(3).args(TINY.asMap());
    }
}
