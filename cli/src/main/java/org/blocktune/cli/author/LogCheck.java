package org.blocktune.cli.author;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.blocktune.coordinator.Sweep;
import org.blocktune.model.BadInputException;
import org.blocktune.model.TerminalEscaper;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.expression.ResultConstraint;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.model.secret.Redactor;
import org.blocktune.optimizer.Goal;
import org.blocktune.report.format.Formats;
import org.blocktune.storage.file.JsonFile;
import org.blocktune.worker.metricfile.MetricFiles;
import org.blocktune.worker.metricfile.MetricPaths;
import org.blocktune.worker.output.LineSplitter;
import org.blocktune.worker.output.MetricReader;
import org.blocktune.worker.output.OutputLine;
import org.blocktune.worker.output.OutputTail;
import org.blocktune.worker.output.PrintedMetrics;
import org.blocktune.worker.output.WantedMetrics;
import org.blocktune.worker.runner.StepValue;
import org.jspecify.annotations.Nullable;

/** {@code check --log}: shows the steps and the value that a trial would read from an old log or metric file. */
final class LogCheck implements MetricReader.Listener, MetricFiles.Listener {
    private static final int FIRST_STEPS = 100;
    private static final int LAST_STEPS = 20;

    /** {@code line} is null for a step of a metric file. */
    private record StepLine(StepValue value, @Nullable OutputLine line) {}

    private final Sweep sweep;
    private final Redactor redactor;
    private final WantedMetrics wanted;
    private final List<StepLine> first = new ArrayList<>();
    private final Deque<StepLine> last = new ArrayDeque<>();
    private long steps;

    LogCheck(Sweep sweep, ObjectiveSpec.Command command) {
        this.sweep = sweep;
        redactor = new Redactor(sweep.origin().secrets()).with(System.getenv());
        wanted = new WantedMetrics(
                sweep.metric(),
                sweep.goal() == Goal.MAXIMIZE,
                command.reading(),
                sweep.recorded(),
                sweep.criteria().metrics(),
                false);
    }

    /** Throws {@link BadInputException} if a trial with this output would give no result. */
    void print(Path log, PrintWriter out) {
        Outcome outcome = wanted.rules().files().isEmpty() ? printOutput(log, out) : printFiles(log, out);
        printNeeded(outcome, out);
        Map<String, Double> others = new LinkedHashMap<>(outcome.metrics());
        wanted.needed().forEach(others::remove);
        if (!others.isEmpty()) {
            out.println("It would also record:");
            out.print(Formats.paramLines(others));
        }
        wanted.recorded().stream()
                .filter(name -> !outcome.metrics().containsKey(name))
                .forEach(name -> out.println(TerminalEscaper.line("It has no " + name + ", which `record` names.")));
    }

    private void printNeeded(Outcome outcome, PrintWriter out) {
        Map<String, Double> given = new LinkedHashMap<>(outcome.metrics());
        given.put(sweep.metric(), Objects.requireNonNull(outcome.value()));
        for (String name : wanted.needed()) {
            String role =
                    sweep.criteria().objectives().containsKey(name) ? "Its objective " : "Its constrained metric ";
            out.println(
                    TerminalEscaper.line(role + name + "=" + Formats.exact(Objects.requireNonNull(given.get(name)))));
        }
        Map<String, List<ResultConstraint>> parts = sweep.criteria().constraints().stream()
                .collect(Collectors.groupingBy(ResultConstraint::text, LinkedHashMap::new, Collectors.toList()));
        parts.forEach(
                (text, own) -> out.println(TerminalEscaper.line("The constraint " + text + verdict(text, own, given))));
    }

    private static String verdict(String text, List<ResultConstraint> parts, Map<String, Double> given) {
        Set<String> metrics =
                parts.stream().flatMap(part -> part.metrics().stream()).collect(Collectors.toSet());
        if (!ResultConstraint.unknownNames(text, metrics).isEmpty()) {
            return " depends on the trial's parameters too.";
        }
        return parts.stream().anyMatch(part -> part.violation(given::get) > 0)
                ? " is broken, so such a trial would never be the best."
                : " holds.";
    }

    private Outcome printFiles(Path log, PrintWriter out) {
        if (!Files.exists(log)) {
            throw new BadInputException("cannot read " + log + ": no such file or folder");
        }
        Outcome outcome =
                new MetricFiles(MetricPaths.of(log), wanted, PrintedMetrics.none(), () -> false, this).outcome();
        printSteps(log, out);
        printResult(log, outcome, "", out);
        out.println(TerminalEscaper.line("  from " + outcome.line()));
        return outcome;
    }

    private Outcome printOutput(Path log, PrintWriter out) {
        MetricReader reader = new MetricReader(wanted, redactor, this);
        LineSplitter lines = new LineSplitter(reader::accept);
        try (InputStream in = Files.newInputStream(log)) {
            byte[] buffer = new byte[LineSplitter.CAPACITY];
            for (int count = in.read(buffer); count >= 0 && !reader.isAmbiguous(); count = in.read(buffer)) {
                lines.accept(buffer, count);
            }
        } catch (IOException e) {
            throw new BadInputException("cannot read " + log + ": " + JsonFile.reason(e), e);
        }
        lines.finish();
        printSteps(log, out);
        Outcome outcome = reader.outcome();
        List<OutputLine> sources = reader.resultLines();
        String mean = wanted.rules().meanOfLast() > 1 ? ", the mean of its last values" : "";
        printResult(log, outcome, sources.size() > 1 ? ", the mean of " + sources.size() + " folds" : mean, out);
        sources.forEach(line -> out.println("  from " + quote(line)));
        return outcome;
    }

    private void printResult(Path log, Outcome outcome, String how, PrintWriter out) {
        if (outcome.kind() != Outcome.Kind.COMPLETE) {
            throw new BadInputException(redactor.redact(log
                    + (outcome.kind() == Outcome.Kind.AMBIGUOUS ? " would stop the sweep: " : " would fail its trial: ")
                    + outcome.error()));
        }
        out.println(TerminalEscaper.line("Its result: " + sweep.metric() + "="
                + Formats.exact(Objects.requireNonNull(outcome.value())) + Formats.atStep(outcome.readout())
                + Formats.split(outcome.readout()) + how));
    }

    @Override
    public void restartSteps() {
        first.clear();
        last.clear();
        steps = 0;
    }

    @Override
    public void valueRead(StepValue value) {
        add(value, null);
    }

    @Override
    public void valueRead(StepValue value, OutputLine line) {
        add(value, line);
    }

    private void add(StepValue value, @Nullable OutputLine line) {
        StepLine latest = last.peekLast();
        if (latest != null && latest.value().series() != value.series()) {
            restartSteps();
        } else if (latest != null && latest.value().step() == value.step()) {
            last.removeLast();
            steps--;
        } else if (last.size() == LAST_STEPS) {
            StepLine oldest = last.removeFirst();
            if (first.size() < FIRST_STEPS) {
                first.add(oldest);
            }
        }
        last.add(new StepLine(value, line));
        steps++;
    }

    @Override
    public void stepEnded() {}

    private void printSteps(Path log, PrintWriter out) {
        out.println(TerminalEscaper.line(
                steps == 0
                        ? log + " has no steps, so such a trial cannot be pruned."
                        : log + " has " + Formats.count(steps, "step") + ":"));
        first.forEach(row -> print(row, out));
        if (steps > first.size() + last.size()) {
            out.println("  and " + (steps - first.size() - last.size()) + " more, and then");
        }
        last.forEach(row -> print(row, out));
    }

    private void print(StepLine row, PrintWriter out) {
        out.println(TerminalEscaper.line("  step " + Formats.exact(row.value().step()) + ": " + sweep.metric() + "="
                        + Formats.exact(row.value().value()))
                + (row.line() == null ? "" : "   from " + quote(row.line())));
    }

    private String quote(OutputLine line) {
        return "line " + line.number() + ": "
                + TerminalEscaper.text(OutputTail.excerpt(line.text().strip(), redactor));
    }
}
