package org.blocktune.cli.inspect;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.blocktune.model.BadInputException;
import org.blocktune.model.TerminalEscaper;
import org.blocktune.report.SweepView;
import org.blocktune.report.page.Page;
import org.blocktune.storage.StoredSweep;
import org.blocktune.storage.file.FilePermissions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code blocktune report}. */
@Command(
        name = "report",
        description = "Writes a sweep's charts, advice and trials as one HTML file that opens offline.")
public final class ReportCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Mixin
    private SweepArgument sweep = new SweepArgument();

    @Option(
            names = {"-o", "--out"},
            paramLabel = "FILE",
            description =
                    "Where to write it. Default: report.html in DIR, or beside a file that is given, under its name.")
    private @Nullable Path out;

    @Override
    public Integer call() {
        SweepView view = SweepViews.open(sweep.path());
        Path file = target();
        try {
            Files.writeString(
                    FilePermissions.prepare(file, StoredSweep.access(sweep.path())),
                    Page.report(view, System.currentTimeMillis()));
        } catch (IOException e) {
            throw new BadInputException(
                    "the report cannot be written to " + file + " ("
                            + e.getClass().getSimpleName() + ": " + e.getMessage()
                            + "). Give another place with --out.",
                    e);
        }
        spec.commandLine().getOut().println(TerminalEscaper.line(file.toString()));
        return 0;
    }

    private Path target() {
        Path source = sweep.path();
        if (out == null) {
            return Files.isDirectory(source)
                    ? source.resolve("report.html")
                    : source.resolveSibling(
                            String.valueOf(source.getFileName()).replaceFirst("\\.(json|snapshot)$", "") + ".html");
        }
        if (Files.isDirectory(out)) {
            return out.resolve("report.html");
        }
        // A wrong tab completion must not overwrite a journal.
        if (Files.isRegularFile(out) && !out.toString().toLowerCase(Locale.ROOT).matches("(?s).*\\.html?")) {
            throw new BadInputException(
                    out + " exists, and is not a page, so it is left alone. Give a name that ends in .html.");
        }
        return out;
    }
}
