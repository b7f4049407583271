package org.blocktune.cli.inspect;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import org.blocktune.cli.sweepfile.SweepFile;
import org.blocktune.model.Json;
import org.blocktune.model.sweep.CodeVersions;
import org.blocktune.report.FakeSweep;

/** Makes a {@link FakeSweep} whose history holds its sweep file, as the commands expect. */
public final class FakeSweepFiles {
    private FakeSweepFiles() {}

    /** From a sweep file in JSON, where {@code '} stands for {@code "} and HOSTILE for that text. */
    public static SweepFile parse(String document) {
        try {
            String json =
                    document.replace('\'', '"').replace("HOSTILE", Json.MAPPER.writeValueAsString(FakeSweep.HOSTILE));
            return SweepFile.stored((ObjectNode) Json.MAPPER.readTree(json), Path.of("/"), List.of());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static FakeSweep sweep(String document) {
        return FakeSweep.of(parse(document).sweep().settings(1, Path.of("/runs/sweep"), List.of(), CodeVersions.NONE));
    }

    /** Parameters x, y and z, each from 0 to 1. */
    static FakeSweep cube() {
        String real = "{'type': 'real', 'low': 0, 'high': 1}";
        return sweep("{'trials': 100, 'space': {'x': %s, 'y': %s, 'z': %s}}".formatted(real, real, real));
    }
}
