package org.blocktune.transport.mpi;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/** The calls on any MPI's C library. */
final class CBinding implements MpiBinding {
    private final Abi abi;
    private final long world;
    private final long byteType;
    private final long doubleType;
    private final long sum;
    private final long errorsReturn;
    private final ThreadLocal<Results> results;

    CBinding(MpiLibrary library) {
        CFunctions.bind(library.symbols());
        abi = library.abi();
        world = library.valueOf(Abi.Handle.COMM_WORLD);
        byteType = library.valueOf(Abi.Handle.BYTE);
        doubleType = library.valueOf(Abi.Handle.DOUBLE);
        sum = library.valueOf(Abi.Handle.SUM);
        errorsReturn = library.valueOf(Abi.Handle.ERRORS_RETURN);
        results = ThreadLocal.withInitial(Results::new);
    }

    @Override
    public boolean initialize() {
        int[] provided = {0};
        check(CFunctions.initThread(0, 0, abi.threadMultiple, provided));
        return provided[0] == abi.threadMultiple;
    }

    @Override
    public Comm world() {
        check(CFunctions.commSetErrhandler(world, errorsReturn));
        return new CComm(world);
    }

    @Override
    public void finish() {
        check(CFunctions.finish());
    }

    /** Native memory for what calls write: a handle, an int and an {@code MPI_Status}. Each thread has its own. */
    private final class Results {
        private static final int NUMBER = 8;
        private static final int STATUS = 16;

        private final ByteBuffer memory =
                ByteBuffer.allocateDirect(STATUS + abi.statusBytes).order(ByteOrder.nativeOrder());
        final long handleAddress = address(memory);
        final long numberAddress = handleAddress + NUMBER;
        final long statusAddress = handleAddress + STATUS;

        long handle() {
            return abi.handleBytes == Integer.BYTES ? memory.getInt(0) : memory.getLong(0);
        }

        void setHandle(long handle) {
            if (abi.handleBytes == Integer.BYTES) {
                memory.putInt(0, (int) handle);
            } else {
                memory.putLong(0, handle);
            }
        }

        int number() {
            return memory.getInt(NUMBER);
        }

        Arrival arrival() {
            check(CFunctions.getCount(statusAddress, byteType, numberAddress));
            return new Arrival(memory.getInt(STATUS + abi.sourceOffset), number());
        }
    }

    private final class CComm implements Comm {
        private final long comm;

        CComm(long comm) {
            this.comm = comm;
        }

        @Override
        public int rank() {
            int[] rank = {0};
            check(CFunctions.commRank(comm, rank));
            return rank[0];
        }

        @Override
        public int size() {
            int[] size = {0};
            check(CFunctions.commSize(comm, size));
            return size[0];
        }

        @Override
        public Request send(ByteBuffer buffer, int bytes, int to, int tag) {
            return start(request -> CFunctions.isend(address(buffer), bytes, byteType, to, tag, comm, request));
        }

        @Override
        public Request receive(ByteBuffer buffer, int capacity, int from, int tag) {

            return start(request -> CFunctions.irecv(address(buffer), capacity, byteType, from, tag, comm, request));
        }

        @Override
        public @Nullable Arrival probe(int from, int tag) {
            Results out = results.get();
            check(CFunctions.iprobe(
                    from == ANY_SOURCE ? abi.anySource : from, tag, comm, out.numberAddress, out.statusAddress));
            return out.number() == 0 ? null : out.arrival();
        }

        @Override
        public Request sum(ByteBuffer buffer, int doubles) {
            return start(request ->
                    CFunctions.iallreduce(abi.inPlace, address(buffer), doubles, doubleType, sum, comm, request));
        }

        @Override
        public Request broadcast(ByteBuffer buffer, int doubles) {
            return start(request -> CFunctions.ibcast(address(buffer), doubles, doubleType, 0, comm, request));
        }

        @Override
        public Request barrier() {
            return start(request -> CFunctions.ibarrier(comm, request));
        }

        @Override
        public Comm subset(int[] ranks, int tag) {
            long all = handleFrom(out -> CFunctions.commGroup(comm, out));
            long chosen = handleFrom(out -> CFunctions.groupIncl(all, ranks.length, ranks, out));
            return new CComm(handleFrom(out -> CFunctions.commCreateGroup(comm, chosen, tag, out)));
        }

        @Override
        public Comm duplicate(Consumer<Request> await) {
            Results copy = new Results(); // Not the thread's, since MPI may write the handle as late as the last test.
            await.accept(start(request -> CFunctions.commIdup(comm, copy.handleAddress, request)));
            return new CComm(copy.handle());
        }

        @Override
        public Optional<Object> handle() {
            return Optional.empty();
        }
    }

    private final class CRequest implements Request {
        private long request;

        CRequest(long request) {
            this.request = request;
        }

        @Override
        public boolean test() {
            Results out = results.get();
            out.setHandle(request);
            int code = CFunctions.test(out.handleAddress, out.numberAddress, out.statusAddress);
            request = out.handle();
            check(code);
            return out.number() != 0;
        }
    }

    private Request start(LongToIntFunction call) {
        return new CRequest(handleFrom(call));
    }

    /** Gives the call an address, and returns the handle that it writes there. */
    private long handleFrom(LongToIntFunction call) {
        Results out = results.get();
        check(call.applyAsInt(out.handleAddress));
        return out.handle();
    }

    private static long address(ByteBuffer buffer) {
        return Pointer.nativeValue(Native.getDirectBufferPointer(buffer));
    }

    private static void check(int code) {
        if (code != 0) {
            byte[] text = new byte[Abi.TEXT_BYTES];
            CFunctions.errorString(code, text, new int[1]);
            throw new MpiFailure(Native.toString(text), null);
        }
    }
}
