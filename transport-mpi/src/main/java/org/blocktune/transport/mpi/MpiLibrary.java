package org.blocktune.transport.mpi;

import com.sun.jna.FunctionMapper;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.blocktune.model.BadInputException;

/**
 * An MPI's C library, loaded and not yet initialized.
 *
 * @param file a bare name where the system's loader found it
 * @param product such as {@code Open MPI 4.1.4}
 */
record MpiLibrary(Path file, NativeLibrary symbols, Abi abi, String product) {
    /** {@code RTLD_LAZY | RTLD_GLOBAL}: the plugins that an MPI loads expect to find its symbols. */
    private static final int OPEN_FLAGS = 0x101;

    private static final Pattern MPICH_FAMILY = Pattern.compile("MPICH|Intel\\(R\\) MPI|MVAPICH|ParaStation");

    static {
        // Left alone, JNA makes a folder in the home folder as it starts. The properties go again, since an objective
        // may use JNA too.
        String unpacked = System.getProperty("blocktune.jna", "");
        if (!unpacked.isEmpty() && Files.isDirectory(Path.of(unpacked))) {
            Map<String, String> properties = Map.of("jna.boot.library.path", unpacked, "jna.nounpack", "true");
            properties.forEach(System::setProperty);
            NativeLibrary.getProcess();
            properties.keySet().forEach(System::clearProperty);
        }
    }

    /** Throws {@link UnsatisfiedLinkError} if it does not load, and {@link BadInputException} if it is of no use. */
    static MpiLibrary load(Path file) {
        FunctionMapper names = (library, method) -> CFunctions.nameOf(method.getName());
        NativeLibrary symbols = NativeLibrary.getInstance(
                file.toString(), Map.of(Library.OPTION_OPEN_FLAGS, OPEN_FLAGS, Library.OPTION_FUNCTION_MAPPER, names));
        if (!has(symbols, "MPI_Get_library_version")) {
            throw new BadInputException(
                    file + " is not the C library of an MPI 3 or later: it has no MPI_Get_library_version. "
                            + LibrarySearch.HOW_TO_NAME);
        }
        byte[] text = new byte[Abi.TEXT_BYTES];
        symbols.getFunction("MPI_Get_library_version").invokeInt(new Object[] {text, new int[1]});
        String version = Native.toString(text);
        return new MpiLibrary(file, symbols, abiOf(file, symbols, version), productOf(version));
    }

    long valueOf(Abi.Handle handle) {
        return abi.valueOf(handle, symbol -> Pointer.nativeValue(symbols.getGlobalVariableAddress(symbol)));
    }

    /** Whether it has this symbol, or a library that it needs does. */
    boolean has(String symbol) {
        return has(symbols, symbol);
    }

    /** As in {@code MPICH 5.0.2 (/opt/mpich/lib/libmpi.so.12)}. */
    String describe() {
        return product + (abi == Abi.STANDARD ? " with the standard ABI" : "") + " (" + file + ")";
    }

    /** The first line, less the build's details and the word "version". */
    static String productOf(String version) {
        return version.strip()
                .lines()
                .findFirst()
                .orElse("")
                .replaceAll(", .*| for Linux.*| \\(ANL.*|^MPI VERSION\\s*:", "")
                .replaceAll("\\s+(?:[Vv]ersion\\s*:?\\s*|v(?=\\d))", " ")
                .strip();
    }

    /** A library with another ABI may have {@code MPI_Abi_get_version} too, and then it gives -1. */
    private static Abi abiOf(Path file, NativeLibrary symbols, String version) {
        int[] major = {-1};
        if (has(symbols, "MPI_Abi_get_version")) {
            symbols.getFunction("MPI_Abi_get_version").invokeInt(new Object[] {major, new int[1]});
        }
        if (major[0] == 1) {
            return Abi.STANDARD;
        } else if (major[0] < 1 && has(symbols, Abi.Handle.COMM_WORLD.openMpiSymbol)) {
            return Abi.OPEN_MPI;
        } else if (major[0] < 1 && MPICH_FAMILY.matcher(version).find()) {
            return Abi.MPICH;
        }
        throw new BadInputException(
                file + " is " + productOf(version) + ", whose ABI Blocktune does not know. It knows those of"
                        + " Open MPI, of MPICH (with Intel MPI, Cray MPICH and MVAPICH) and of the MPI 5 standard. Load one of those MPIs. "
                        + LibrarySearch.HOW_TO_NAME);
    }

    private static boolean has(NativeLibrary symbols, String name) {
        try {
            symbols.getGlobalVariableAddress(name);
            return true;
        } catch (UnsatisfiedLinkError absent) {
            return false;
        }
    }
}
