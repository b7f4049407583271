package org.blocktune.worker.command;

import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.secret.Redactor;
import org.blocktune.worker.output.ContinuedReader;
import org.blocktune.worker.output.EarlierOutput;
import org.blocktune.worker.output.MetricReader;
import org.blocktune.worker.output.OutputLine;
import org.blocktune.worker.output.WantedMetrics;
import org.blocktune.worker.runner.AttemptContext;
import org.blocktune.worker.runner.StepValue;

/** Reads the result from a command's output. */
final class ResultInOutput implements ResultReader, MetricReader.Listener {
    private final AttemptContext context;
    private final ContinuedReader reader;
    private volatile double latestStep;
    private volatile boolean ambiguous;

    ResultInOutput(WantedMetrics wanted, EarlierOutput earlier, AttemptContext context, Redactor redactor) {
        this.context = context;
        reader = new ContinuedReader(wanted, earlier, () -> {
            context.restartSteps();
            latestStep = 0;
            return new MetricReader(wanted, redactor, this);
        });
    }

    @Override
    public void accept(OutputLine line) {
        reader.accept(line);
        if (reader.isAmbiguous()) {
            ambiguous = true;
        }
    }

    @Override
    public boolean hasGivenUp() {
        return ambiguous;
    }

    @Override
    public double latestStep() {
        return latestStep;
    }

    @Override
    public Outcome outcome() {
        return reader.outcome();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A command cannot wait for the verdict, which comes as a stop.
    public void valueRead(StepValue value, OutputLine line) {
        latestStep = value.step();
        context.report(value);
    }

    @Override
    public void stepEnded() {
        context.endStep();
    }
}
