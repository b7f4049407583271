package org.blocktune.coordinator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.blocktune.coordinator.core.Story;
import org.blocktune.coordinator.ledger.Ledger;
import org.blocktune.coordinator.store.StoredSweep;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.transport.BadInputException;
import org.blocktune.transport.FileAccess;
import org.blocktune.transport.message.Job;
import org.blocktune.transport.message.Json;
import org.blocktune.transport.message.SavedResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RequestTest {
    @TempDir
    Path folder;

    @Test
    void aResultThatIsSavedButNotYetJournaledForbidsAChangeOfMetric() throws IOException {
        Ledger ledger = new Story().launch(1, 2).ledger;
        assertThat(request("accuracy", false).definition(1, ledger).metric()).isEqualTo("accuracy");

        new SavedResult(1, ledger.trial(0).params(), 0.5, Map.of(), List.of(), 7, null, null)
                .write(Job.trialDirectory(folder, 0), FileAccess.EVERYONE);
        assertThatThrownBy(() -> request("accuracy", false).definition(1, ledger))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("metric was loss");
        assertThat(request("accuracy", true).definition(1, ledger).metric()).isEqualTo("accuracy");
        assertThat(request("loss", false).definition(1, ledger).metric()).isEqualTo("loss");
    }

    private Request request(String metric, boolean acceptChanges) {
        Sweep sweep = new Sweep(
                "story",
                null,
                metric,
                Goal.MINIMIZE,
                Story.SPACE.names(),
                "random",
                () -> Optimizers.random(Story.SPACE, 1),
                2,
                null,
                1,
                null,
                null,
                null,
                Duration.ofMinutes(2),
                null,
                null,
                true,
                List.of(),
                List.of(),
                folder,
                Json.MAPPER.createObjectNode(),
                new Sweep.Origin(null, FileAccess.EVERYONE, List.of()));
        return new Request(
                sweep,
                point -> true,
                folder,
                StoredSweep.empty(folder),
                null,
                false,
                acceptChanges,
                Long.MAX_VALUE,
                List.of(),
                Map.of());
    }
}
