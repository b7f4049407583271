package org.blocktune.cli.inspect;

import java.nio.file.Path;
import org.blocktune.report.SweepView;
import org.blocktune.storage.OpenedSweep;

/** Opens a stored sweep as a {@link SweepView}, with the one part that needs the worker. */
final class SweepViews {
    private SweepViews() {}

    /** Reads a sweep's directory, history file or snapshot. */
    static SweepView open(Path path) {
        OpenedSweep opened = OpenedSweep.of(path);
        return SweepView.of(opened, new RerunLines(opened.history(), opened.directory())::forPage);
    }
}
