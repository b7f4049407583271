package org.blocktune.worker.loop;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.blocktune.model.FileAccess;
import org.blocktune.model.Threads;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.transport.Transport;
import org.blocktune.transport.local.LocalTransport;
import org.blocktune.transport.message.BlockPlan;
import org.blocktune.transport.message.Job;
import org.blocktune.transport.message.Member;
import org.blocktune.transport.message.Message;
import org.blocktune.worker.machine.Machines;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rank 1 is a worker, and the test plays ranks 0 and 2. */
class WorkerTest {
    private final List<Transport> ranks = LocalTransport.create(3);
    private final Thread worker = Threads.start("worker", new Worker(ranks.get(1), Machines::probe)::run);

    @TempDir
    Path folder;

    static BlockPlan block(int... ranks) {
        return new BlockPlan(
                0,
                IntStream.of(ranks)
                        .mapToObj(rank -> new Member(rank, "host", "127.0.0.1", 1, List.of()))
                        .toList());
    }

    static Job job(String folder, long heartbeatTimeout) {
        ObjectiveSpec spec = ObjectiveSpec.Command.of(List.of("echo", "loss=1"), folder, null, Map.of());
        return new Job(
                "s",
                spec,
                "loss",
                false,
                List.of(),
                List.of(),
                List.of(),
                folder,
                false,
                0,
                heartbeatTimeout,
                folder,
                List.of(),
                Map.of(),
                FileAccess.EVERYONE);
    }

    static Message.Start start() {
        return new Message.Start(1, new Attempt(0, 1, 0, Map.of()), 0, false);
    }

    @AfterEach
    void exit() throws InterruptedException {
        send(0, new Message.Exit(false));
        worker.join();
    }

    @Test
    void aStartThatComesAfterALongSilenceWaitsForItsStop() {
        send(0, new Message.Setup(job(folder.toString(), 2400), block(1)));
        send(0, receive(0));
        // Eight heartbeats make a timeout. The stop comes two after the start, and then the answers.
        for (int beat = 1; beat <= 8; beat++) {
            assertThat(receive(0)).isInstanceOf(Message.Heartbeat.class);
            if (beat == 6) {
                send(0, start());
            }
        }
        send(0, new Message.Stop(1));
        IntStream.range(0, 8).forEach(beat -> send(0, new Message.Heartbeat()));

        Message message = receive(0);
        for (; message instanceof Message.Heartbeat; message = receive(0)) {
            send(0, message);
        }

        assertThat(((Message.Result) message).outcome().kind()).isEqualTo(Outcome.Kind.STOPPED);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aMemberAnswersItsLeadersStop() {
        send(0, new Message.Setup(job(folder.toString(), 600_000), block(2, 1)));

        send(2, new Message.Stop(1));

        assertThat(receive(2)).isInstanceOf(Message.Heartbeat.class);
    }

    private void send(int from, Message message) {
        ranks.get(from).send(1, message);
    }

    private Message receive(int rank) {
        return ranks.get(rank).receive(Duration.ofMinutes(1)).orElseThrow().message();
    }
}
