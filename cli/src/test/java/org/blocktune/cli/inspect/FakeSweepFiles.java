package org.blocktune.cli.inspect;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.blocktune.cli.sweepfile.SweepFile;
import org.blocktune.coordinator.Sweep;
import org.blocktune.model.Json;
import org.blocktune.report.FakeSweep;

/** Makes a {@link FakeSweep} whose history holds its sweep file, as the commands expect. */
public final class FakeSweepFiles {
    private FakeSweepFiles() {}

    /** From a sweep file in JSON, where {@code '} stands for {@code "} and HOSTILE for that text. */
    public static SweepFile parse(String document) {
        try {
            String json =
                    document.replace('\'', '"').replace("HOSTILE", Json.MAPPER.writeValueAsString(FakeSweep.HOSTILE));
            return SweepFile.stored((ObjectNode) Json.MAPPER.readTree(json), Path.of("/"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static FakeSweep sweep(String document) {
        SweepFile file = parse(document);
        Sweep sweep = file.sweep();
        return new FakeSweep(file.space().parameters())
                .named(sweep.label(), sweep.metric())
                .goal(sweep.goal())
                .budget(sweep.trials())
                .document(sweep.document());
    }

    /** Parameters x, y and z, each from 0 to 1. */
    static FakeSweep cube() {
        String real = "{'type': 'real', 'low': 0, 'high': 1}";
        return sweep("{'trials': 100, 'space': {'x': %s, 'y': %s, 'z': %s}}".formatted(real, real, real));
    }
}
