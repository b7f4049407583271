package org.blocktune.transport.mpi;

import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Consumer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Status;
import org.jspecify.annotations.Nullable;

/** The calls on Open MPI's Java bindings. A build without mpi.jar leaves this class out. */
final class JavaBinding implements MpiBinding {
    @FunctionalInterface
    private interface Call<T> {
        T run() throws MPIException;
    }

    @Override
    public boolean initialize() {
        return call(() -> MPI.InitThread(new String[0], MPI.THREAD_MULTIPLE)) == MPI.THREAD_MULTIPLE;
    }

    @Override
    public Comm world() {
        return call(() -> {
            MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
            return new JavaComm(MPI.COMM_WORLD);
        });
    }

    @Override
    public void finish() {
        call(() -> {
            MPI.Finalize();
            return true;
        });
    }

    private record JavaComm(Intracomm comm) implements Comm {
        @Override
        public int rank() {
            return call(comm::getRank);
        }

        @Override
        public int size() {
            return call(comm::getSize);
        }

        @Override
        public Request send(ByteBuffer buffer, int bytes, int to, int tag) {
            return start(() -> comm.iSend(buffer, bytes, MPI.BYTE, to, tag));
        }

        @Override
        public Request receive(ByteBuffer buffer, int capacity, int from, int tag) {
            return start(() -> comm.iRecv(buffer, capacity, MPI.BYTE, from, tag));
        }

        @Override
        public @Nullable Arrival probe(int from, int tag) {
            Status status = call(() -> comm.iProbe(from == ANY_SOURCE ? MPI.ANY_SOURCE : from, tag));
            return status == null ? null : new Arrival(status.getSource(), call(() -> status.getCount(MPI.BYTE)));
        }

        @Override
        public Request sum(ByteBuffer buffer, int doubles) {
            return start(() -> comm.iAllReduce(buffer, doubles, MPI.DOUBLE, MPI.SUM));
        }

        @Override
        public Request broadcast(ByteBuffer buffer, int doubles) {
            return start(() -> comm.iBcast(buffer, doubles, MPI.DOUBLE, 0));
        }

        @Override
        public Request barrier() {
            return start(comm::iBarrier);
        }

        @Override
        public Comm subset(int[] ranks, int tag) {
            return new JavaComm(call(() -> comm.createGroup(comm.getGroup().incl(ranks), tag)));
        }

        @Override
        public Comm duplicate(Consumer<Request> await) {
            Intracomm copy = call(comm::iDup);
            await.accept(start(copy::getRequest));
            return new JavaComm(copy);
        }

        @Override
        public Optional<Object> handle() {
            return Optional.of(comm);
        }
    }

    private static Request start(Call<mpi.Request> call) {
        mpi.Request request = call(call);
        return () -> call(request::test);
    }

    private static <T> T call(Call<T> call) {
        try {
            return call.run();
        } catch (MPIException e) {
            throw new MpiFailure(e.getMessage(), e);
        }
    }
}
