package org.blocktune.cli.launch;

import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.blocktune.model.TerminalEscaper;
import org.blocktune.transport.Transport;
import org.blocktune.transport.message.GpuInventory;
import org.blocktune.transport.message.Machine;
import org.blocktune.transport.message.Message;
import org.blocktune.worker.machine.Machines;

/** What each rank does for {@code doctor --ranks}: all run one collective, and rank 0 prints what each has found. */
final class JobCheck {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    private JobCheck() {}

    /** Returns the exit status. */
    static int run(Transport transport, String library, PrintStream out) {
        Machine machine = Machines.probe(true);
        double[] sum = {transport.rank()};
        transport.connect(IntStream.range(0, transport.size()).boxed().toList()).sum(sum, () -> {});
        transport.send(0, new Message.Diagnosis(machine, library, sum[0]));
        int status = transport.rank() == 0 ? print(collect(transport), transport.size(), out) : 0;
        if (transport.rank() == 0) {
            IntStream.range(1, transport.size()).forEach(rank -> transport.send(rank, new Message.Exit(true)));
        } else {
            transport.receive(TIMEOUT);
        }
        transport.close(true);
        return status;
    }

    private static Map<Integer, Message.Diagnosis> collect(Transport transport) {
        Map<Integer, Message.Diagnosis> found = new TreeMap<>();
        while (found.size() < transport.size()) {
            Transport.Envelope envelope = transport.receive(TIMEOUT).orElse(null);
            if (envelope == null) {
                break;
            }
            found.put(envelope.from(), (Message.Diagnosis) envelope.message());
        }
        return found;
    }

    private static int print(Map<Integer, Message.Diagnosis> ranks, int size, PrintStream out) {
        ranks.forEach((rank, found) -> out.println(
                TerminalEscaper.text("rank " + rank + " on " + found.machine().host() + ": "
                        + found.machine().cores() + (found.machine().cores() == 1 ? " core" : " cores") + " ("
                        + found.machine().affinity() + "); "
                        + describe(found.machine().gpus().usable(null)) + "; " + found.library())));
        long expected = (long) size * (size - 1) / 2;
        List<Integer> wrong = IntStream.range(0, size)
                .filter(rank -> !ranks.containsKey(rank) || ranks.get(rank).sum() != expected)
                .boxed()
                .toList();
        out.println(
                wrong.isEmpty()
                        ? "ok: the sum of the ranks' numbers is " + expected + " on all " + size + " ranks."
                        : "failed: the sum of the ranks' numbers should be " + expected
                                + ", and these ranks gave another, or none: " + wrong);
        return wrong.isEmpty() ? 0 : 1;
    }

    private static String describe(GpuInventory gpus) {
        return (gpus.ids().isEmpty() ? "no GPU" : "GPUs " + String.join(",", gpus.ids()))
                + (gpus.problem() == null ? "" : " (" + gpus.problem() + ")");
    }
}
