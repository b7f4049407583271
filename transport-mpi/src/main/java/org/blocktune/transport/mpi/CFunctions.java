package org.blocktune.transport.mpi;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import java.util.Locale;

/**
 * MPI's C functions, by JNA's direct mapping. Every handle and every pointer is a {@code long}: on 64-bit Linux a 32-bit
 * handle travels in the same register or stack slot, so one declaration serves all three ABIs.
 */
final class CFunctions {
    private CFunctions() {}

    static void bind(NativeLibrary library) {
        Native.register(CFunctions.class, library);
    }

    /** The C name of one of these methods: {@code commRank} is {@code MPI_Comm_rank}. */
    static String nameOf(String method) {
        String words = method.replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
        return method.equals("finish")
                ? "MPI_Finalize"
                : "MPI_" + Character.toUpperCase(words.charAt(0)) + words.substring(1);
    }

    static native int initThread(long argc, long argv, int required, int[] provided);

    static native int finish();

    static native int errorString(int code, byte[] text, int[] length);

    static native int commSetErrhandler(long comm, long handler);

    static native int commRank(long comm, int[] rank);

    static native int commSize(long comm, int[] size);

    static native int commGroup(long comm, long groupOut);

    static native int groupIncl(long group, int count, int[] ranks, long groupOut);

    static native int commCreateGroup(long comm, long group, int tag, long commOut);

    static native int commIdup(long comm, long commOut, long requestOut);

    static native int isend(long buffer, int count, long type, int to, int tag, long comm, long requestOut);

    static native int irecv(long buffer, int count, long type, int from, int tag, long comm, long requestOut);

    static native int iprobe(int from, int tag, long comm, long flagOut, long statusOut);

    static native int iallreduce(long sent, long received, int count, long type, long op, long comm, long requestOut);

    static native int ibcast(long buffer, int count, long type, int root, long comm, long requestOut);

    static native int ibarrier(long comm, long requestOut);

    static native int test(long requestInOut, long flagOut, long statusOut);

    static native int getCount(long statusIn, long type, long countOut);
}
