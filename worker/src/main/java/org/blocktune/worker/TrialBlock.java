package org.blocktune.worker;

import java.util.List;
import java.util.Optional;
import org.blocktune.transport.Communicator;
import org.blocktune.worker.runner.AttemptContext;

/** A communicator as one attempt sees it: every wait ends when the attempt is stopped. */
final class TrialBlock implements Block {
    private final Communicator communicator;
    private final AttemptContext context;

    TrialBlock(Communicator communicator, AttemptContext context) {
        this.communicator = communicator;
        this.context = context;
    }

    @Override
    public int rank() {
        return communicator.rank();
    }

    @Override
    public int size() {
        return communicator.size();
    }

    @Override
    public void sum(double[] values) {
        Runnable check = enter("sum or average");
        if (size() > 1) {
            communicator.sum(values, check);
        }
    }

    @Override
    public void broadcast(double[] values) {
        Runnable check = enter("broadcast");
        if (size() > 1) {
            communicator.broadcast(values, check);
        }
    }

    @Override
    public List<double[]> gather(double[] values) {
        return communicator.gather(values, enter("gather"));
    }

    @Override
    public double[] sendReceive(double[] values, int to, int from) {
        if (Math.min(to, from) < 0 || Math.max(to, from) >= size()) {
            throw new IllegalArgumentException(
                    "sendReceive to rank " + to + " and from rank " + from + ", in a block of " + size());
        }
        checkStopped();
        return size() == 1 ? values.clone() : communicator.sendReceive(values, to, from, this::checkStopped);
    }

    @Override
    public void barrier() {
        Runnable check = enter("barrier");
        if (size() > 1) {
            communicator.barrier(check);
        }
    }

    @Override
    public boolean usesMpi() {
        return communicator.handle().isPresent();
    }

    @Override
    public <T> Optional<T> unwrap(Class<T> type) {
        return communicator.handle().filter(type::isInstance).map(type::cast);
    }

    void checkStopped() {
        if (context.stop().isDone()) {
            throw new TrialStoppedException();
        }
    }

    private Runnable enter(String name) {
        checkStopped();
        context.collectiveCounter().enterCollective();
        return () -> {
            checkStopped();
            context.collectiveCounter().check(name);
        };
    }
}
