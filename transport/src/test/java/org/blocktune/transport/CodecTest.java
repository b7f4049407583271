package org.blocktune.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.blocktune.model.FileAccess;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.attempt.Readout;
import org.blocktune.model.attempt.Split;
import org.blocktune.model.attempt.Step;
import org.blocktune.model.attempt.StepReport;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.model.objective.ObjectiveSpec.Allowance;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;
import org.blocktune.model.objective.ObjectiveSpec.Restarts;
import org.blocktune.model.objective.ObjectiveSpec.StartRules;
import org.blocktune.transport.message.BlockPlan;
import org.blocktune.transport.message.Codec;
import org.blocktune.transport.message.GpuInventory;
import org.blocktune.transport.message.Job;
import org.blocktune.transport.message.Machine;
import org.blocktune.transport.message.Member;
import org.blocktune.transport.message.Message;

class CodecTest {
    @Property(seed = "1", tries = 300)
    void everyMessageReadsBackEqual(@ForAll("messages") Message message) {
        assertThat(Codec.decode(Codec.encode(message))).isEqualTo(message);
    }

    @Property(seed = "2", tries = 300)
    void anyBytesGiveAMessageOrAClearError(@ForAll byte[] bytes) {
        decodeOrRefuse(bytes);
    }

    @Property(seed = "3", tries = 500)
    void aDamagedMessageGivesAMessageOrAClearError(
            @ForAll("messages") Message message, @ForAll int at, @ForAll byte value) {
        byte[] bytes = Codec.encode(message);
        bytes[Math.floorMod(at, bytes.length)] = value;
        decodeOrRefuse(bytes);
    }

    @Example
    void halfACharacterIsNeverWritten() {
        assertThat(Codec.decode(Codec.encode(new Message.MemberDone(1, Outcome.failed("a\ud83d 🚀"), 0))))
                .isEqualTo(new Message.MemberDone(1, Outcome.failed("a\ufffd 🚀"), 0));
    }

    private static void decodeOrRefuse(byte[] bytes) {
        try {
            assertThat(Codec.decode(bytes)).isNotNull();
        } catch (IllegalArgumentException e) {
            assertThat(e).hasMessageContaining("no message");
        }
    }

    @Provide
    Arbitrary<Message> messages() {
        Arbitrary<Double> reals =
                Arbitraries.longs().map(Double::longBitsToDouble).filter(Double::isFinite);
        Arbitrary<Object> values = Arbitraries.oneOf(
                reals.map(Object.class::cast),
                Arbitraries.longs().map(Object.class::cast),
                Arbitraries.strings().ofMaxLength(9).map(Object.class::cast),
                Arbitraries.of(true, false, 1.0));
        return Combinators.combine(
                        Arbitraries.longs(),
                        reals,
                        Arbitraries.strings().ofMaxLength(30),
                        Arbitraries.maps(Arbitraries.strings().ofMaxLength(5), values)
                                .ofMaxSize(5))
                .flatAs((run, real, text, params) -> Arbitraries.of(all(run, real, text, params)));
    }

    private static List<Message> all(long run, double real, String text, Map<String, Object> params) {
        BlockPlan block = new BlockPlan(0, List.of(new Member(1, text, text, 2, List.of(text))));
        ObjectiveSpec command = new ObjectiveSpec.Command(
                List.of(text),
                text,
                null,
                Map.of(text, text),
                new ReadingRules(text, null, true, Restarts.MEAN),
                new StartRules(
                        true,
                        Set.of(Allowance.SHARED_OUTPUT),
                        Map.of(text, Map.of("true", text)),
                        Map.of(text, new ObjectiveSpec.Flag(text, "")),
                        new ObjectiveSpec.Config(
                                text, List.of(text), ObjectiveSpec.ConfigLoader.PLAIN, List.of(text))));
        List<Message> messages = new ArrayList<>(List.of(
                new Message.DescribeMachine(true),
                new Message.Hello(new Machine(text, text, 1, 2, List.of(text))),
                new Message.Diagnosis(new Machine(text, text, 1, "0", true, GpuInventory.failed(text)), text, 3),
                new Message.Heartbeat(),
                new Message.Start(run, new Attempt(1, 2, run, params), 3, true),
                new Message.Report(
                        run,
                        1,
                        new StepReport(Step.of(real, Double.NaN), StepReport.Kind.FIRST, 3, Map.of(text, real))),
                new Message.Proceed(run, 1),
                new Message.Stop(run),
                new Message.MemberDone(run, Outcome.failed(text), 4),
                new Message.Returned(run, 1, 4),
                new Message.Result(
                        run,
                        Outcome.of(real, Map.of(text, real), text, new Readout(real, text, Split.TEST)),
                        real,
                        StepReport.only(1, real),
                        false),
                new Message.Result(run, Outcome.signalled(text + "🚀"), real, null, true),
                new Message.Result(run, Outcome.stopped(), real, StepReport.only(real, Double.NaN), false),
                new Message.Free(run),
                new Message.Leaving(),
                new Message.Exit(false)));
        for (ObjectiveSpec objective : List.of(command, new ObjectiveSpec.JavaClass(text, List.of(text), params))) {
            messages.add(new Message.Setup(
                    new Job(
                            text,
                            objective,
                            text,
                            true,
                            List.of(text),
                            List.of(text),
                            List.of(text),
                            text,
                            true,
                            run,
                            run,
                            text,
                            List.of(text),
                            Map.of(text, text),
                            new FileAccess(false, text)),
                    block));
        }
        assertThat(messages.stream().map(Object::getClass).distinct())
                .hasSize(Message.class.getPermittedSubclasses().length);
        return messages;
    }
}
