package org.blocktune.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.blocktune.cli.launch.MpiRank;
import org.blocktune.model.Threads;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.transport.Communicator;
import org.blocktune.transport.Transport;
import org.blocktune.transport.TransportProvider;
import org.blocktune.transport.message.Message;
import org.blocktune.worker.TrialStoppedException;

/** What every transport must do, as a program for five ranks: rank 0, and blocks of three ranks and of one. */
public final class TransportContract {
    static final int RANKS = 5;
    static final String PASSED = "every rank kept the contract";

    private static final Runnable PATIENT = () -> {};
    private static final String LARGE = "é\n".repeat(40_000);

    private TransportContract() {}

    /** One rank under mpirun. */
    public static void main(String[] args) {
        TransportProvider provider = MpiRank.provider();
        System.out.println(provider.describe());
        play(provider.open(), System.out);
    }

    static void play(Transport transport, PrintStream out) {
        assertThat(transport.size()).isEqualTo(RANKS);
        if (transport.rank() == 0) {
            coordinate(transport);
            out.println(PASSED);
        } else {
            work(transport);
        }
        transport.close(true);
    }

    private static void coordinate(Transport transport) {
        assertThat(transport.receive(Duration.ZERO)).isEmpty();
        Threads.start("waker", transport::wake);
        assertThat(transport.receive(Duration.ofDays(1))).isEmpty();
        IntStream.range(1, RANKS).forEach(rank -> transport.send(rank, new Message.DescribeMachine(true)));

        // All ranks talk at once, in messages of many frames: each arrives whole, and in its sender's order.
        Map<Integer, List<Message>> heard = new HashMap<>();
        for (int count = 0; count < (RANKS - 1) * longMessage().size(); count++) {
            Transport.Envelope envelope = next(transport);
            heard.computeIfAbsent(envelope.from(), rank -> new ArrayList<>()).add(envelope.message());
        }
        assertThat(heard)
                .hasSize(RANKS - 1)
                .allSatisfy((rank, messages) -> assertThat(messages).isEqualTo(longMessage()));
        IntStream.range(1, RANKS).forEach(rank -> transport.send(rank, new Message.Exit(true)));
    }

    private static void work(Transport transport) {
        assertThat(next(transport)).isEqualTo(new Transport.Envelope(0, new Message.DescribeMachine(true)));
        List<Integer> ranks = transport.rank() == 2 ? List.of(2) : List.of(4, 1, 3);
        Communicator block = transport.connect(ranks);
        assertThat(block.rank()).isEqualTo(ranks.indexOf(transport.rank()));
        assertThat(block.size()).isEqualTo(ranks.size());
        collectives(block);
        for (int round = 0; round < 3 && ranks.size() > 1; round++) {
            Communicator spoiled = block;
            if (block.rank() != round) { // One rank never joins, and the others walk away.
                assertThatThrownBy(() -> spoiled.sum(new double[] {1e9}, () -> {
                            throw new TrialStoppedException();
                        }))
                        .isInstanceOf(TrialStoppedException.class);
            }
            block = transport.connect(ranks);
            collectives(block);
        }
        longMessage().forEach(message -> transport.send(0, message));
        assertThat(next(transport).message()).isEqualTo(new Message.Exit(true));
    }

    private static void collectives(Communicator block) {
        int rank = block.rank();
        int size = block.size();
        for (int length : new int[] {0, 3, 20_000}) {
            double[] values = filled(length, rank + 1);
            block.sum(values, PATIENT);
            assertThat(values).isEqualTo(filled(length, size * (size + 1) / 2));

            values = filled(length, rank + 7);
            block.broadcast(values, PATIENT);
            assertThat(values).isEqualTo(filled(length, 7));

            List<double[]> gathered = block.gather(filled(length + rank, rank), PATIENT);
            assertThat(gathered).hasSize(rank == 0 ? size : 0);
            for (int member = 0; member < gathered.size(); member++) {
                assertThat(gathered.get(member)).isEqualTo(filled(length + member, member));
            }

            int left = (rank + size - 1) % size;
            assertThat(block.sendReceive(filled(length + rank, rank), (rank + 1) % size, left, PATIENT))
                    .isEqualTo(filled(length + left, left));
            block.barrier(PATIENT);
        }
    }

    private static List<Message> longMessage() {
        return IntStream.range(0, 50)
                .<Message>mapToObj(run ->
                        run % 20 == 0 ? new Message.MemberDone(run, Outcome.failed(LARGE), 0) : new Message.Stop(run))
                .toList();
    }

    private static double[] filled(int length, int factor) {
        return IntStream.range(0, length).mapToDouble(i -> factor * (i + 1.0)).toArray();
    }

    private static Transport.Envelope next(Transport transport) {
        return transport.receive(Duration.ofMinutes(4)).orElseThrow();
    }
}
