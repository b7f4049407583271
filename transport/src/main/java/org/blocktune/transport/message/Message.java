package org.blocktune.transport.message;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.attempt.StepReport;
import org.jspecify.annotations.Nullable;

/**
 * The messages between ranks. Messages between two ranks keep their order. A {@code run} numbers one attempt within a
 * launch, and only grows, so a late or repeated message is told from a current one.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "is")
@JsonSubTypes({
    @JsonSubTypes.Type(Message.DescribeMachine.class), @JsonSubTypes.Type(Message.Hello.class),
            @JsonSubTypes.Type(Message.Setup.class),
    @JsonSubTypes.Type(Message.Heartbeat.class), @JsonSubTypes.Type(Message.Start.class),
            @JsonSubTypes.Type(Message.Report.class),
    @JsonSubTypes.Type(Message.Proceed.class), @JsonSubTypes.Type(Message.Stop.class),
            @JsonSubTypes.Type(Message.MemberDone.class),
    @JsonSubTypes.Type(Message.Returned.class), @JsonSubTypes.Type(Message.Result.class),
            @JsonSubTypes.Type(Message.Free.class),
    @JsonSubTypes.Type(Message.Leaving.class), @JsonSubTypes.Type(Message.Exit.class),
            @JsonSubTypes.Type(Message.Diagnosis.class)
})
public sealed interface Message {
    /** To every worker, first: describe your machine. */
    record DescribeMachine(boolean wantGpus) implements Message {}

    /** The answer to {@link DescribeMachine}. */
    record Hello(Machine machine) implements Message {}

    /** From each rank of {@code doctor}: where it runs, on which library, and what a collective gave it. */
    record Diagnosis(Machine machine, String library, double sum) implements Message {}

    /** To every worker: the job, its block, or null for a rank that is left over, and the process of rank 0. */
    record Setup(Job job, @Nullable BlockPlan block, ProcessId coordinator) implements Message {
        /** As this process sends it. */
        public Setup(Job job, @Nullable BlockPlan block) {
            this(job, block, ProcessId.CURRENT);
        }
    }

    /** From every worker to rank 0, which answers with another. */
    record Heartbeat() implements Message {}

    /**
     * To a leader, which fills in the last two fields and passes it on to its members.
     *
     * @param renew whether the block's last run may have left a collective unfinished, so that it needs a new
     * communicator
     */
    record Start(long run, Attempt attempt, int port, boolean renew) implements Message {}

    /** From a leader: its run's report number {@code index}, from 1. With {@code restart}, the curve begins again at this report. */
    record Report(long run, int index, StepReport report, boolean restart) implements Message {
        public Report(long run, int index, StepReport report) {
            this(run, index, report, false);
        }
    }

    /** To a leader, where there is pruning: reports up to {@code index} did not prune the trial. */
    record Proceed(long run, int index) implements Message {}

    /** Ends this run and any earlier one, even if its {@link Start} is still on the way. */
    record Stop(long run) implements Message {}

    /** From a member to its leader, with the number of collectives that it called. */
    record MemberDone(long run, Outcome outcome, long collectives) implements Message {}

    /** From a leader to its members: one of them has returned, and will join no later collective. */
    record Returned(long run, int member, long collectives) implements Message {}

    /**
     * From a leader: how the run ended on the whole block.
     *
     * @param last the last step, which no later one has closed
     * @param stuck whether a member has still not stopped, or the leader's disk hangs; {@link Free} follows if that
     * ends
     */
    record Result(
            long run,
            Outcome outcome,
            double seconds,
            @Nullable StepReport last,
            boolean stuck) implements Message {}

    /** From a leader whose {@link Result} was stuck: the block can take a trial again. */
    record Free(long run) implements Message {}

    /** From a worker that got TERM or INT, and is about to exit. */
    record Leaving() implements Message {}

    /**
     * To every worker, last.
     *
     * @param orderly whether every rank is thought to be alive, so that they can close the transport together
     */
    record Exit(boolean orderly) implements Message {}
}
