package org.blocktune.cli.importing.optuna;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.blocktune.cli.importing.draft.ImportDraft;
import org.blocktune.cli.importing.draft.ImportRequest;
import org.blocktune.cli.importing.draft.PythonValues;
import org.blocktune.cli.importing.optuna.Distribution.Choices;
import org.blocktune.cli.importing.optuna.Study.State;
import org.blocktune.cli.importing.optuna.Study.Trial;
import org.blocktune.cli.sweepfile.SweepFile;
import org.blocktune.optimizer.Evaluation;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Objectives;
import org.blocktune.optimizer.Optimizer;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.Reports;
import org.blocktune.optimizer.space.Point;
import org.jspecify.annotations.Nullable;

/**
 * The search of a running Optuna study. Its space is inferred from its trials, as {@code import} does it, and the
 * optimizer is built again whenever that space changes.
 */
final class SamplerSearch {
    private static final Path NAME = Path.of("the study");

    /** A trial, with its intermediate values, and with what the sampler's {@code constraints_func} gave for it. */
    record ReportedTrial(Trial trial, Reports steps, double[] constraints) {}

    private final List<Goal> goals;
    private final long seed;
    private final SortedMap<Long, ReportedTrial> trials = new TreeMap<>();

    /** The points suggested for trials that still run. Such a trial may have asked for only some of its values so far. */
    private final Map<Long, Point> suggested = new HashMap<>();

    /** The point at which the optimizer counts each running trial. */
    private final Map<Long, Point> running = new HashMap<>();

    private String sweepFile = "";
    private int constraints;
    private @Nullable Optimizer optimizer;

    SamplerSearch(List<Goal> goals, long seed) {
        this.goals = goals;
        this.seed = seed;
    }

    /**
     * The values for a trial, as Optuna stores them: a choice is its index. Empty if every point has been tried.
     *
     * @param changed the trials that are new, or that were running at the last call
     */
    Map<String, Double> suggest(long number, List<ReportedTrial> changed) {
        changed.forEach(reported -> trials.put(reported.trial().number, reported));
        Study study = new Study(NAME.toString());
        study.isLive = true;
        trials.values().forEach(reported -> study.trials.add(reported.trial()));
        if (study.trials.stream().allMatch(trial -> trial.params.isEmpty())) {
            return Map.of();
        }
        String inferred = sweepFileOf(study);
        int counted = changed.stream()
                .mapToInt(reported -> reported.constraints().length)
                .max()
                .orElse(0);
        boolean rebuilt = !inferred.equals(sweepFile) || counted > constraints;
        if (rebuilt) {
            constraints = Math.max(constraints, counted);
            optimizer = Optimizers.bayesian(
                    SweepFile.ofText(inferred, NAME).sweep().space(), new Objectives(goals, constraints), seed);
            sweepFile = inferred;
            running.clear();
        }
        Optimizer current = Objects.requireNonNull(optimizer);
        for (ReportedTrial reported : rebuilt ? trials.values() : changed) {
            if (reported.trial().number != number) {
                update(current, reported);
            }
        }
        Map<String, Double> stored = new LinkedHashMap<>();
        current.ask().ifPresent(point -> {
            suggested.put(number, point);
            running.put(number, point);
            point.values().forEach((name, value) -> stored.put(name, storedForm(study, name, value)));
        });
        return stored;
    }

    private String sweepFileOf(Study study) {
        ImportDraft draft =
                new ImportDraft(new ImportRequest(NAME, NAME, NAME, null, null, goals.get(0), List.of()), "Optuna");
        StudySpace.write(study, draft);
        return draft.keys();
    }

    /** A trial need not end at the point that was suggested: it may have fixed values, or ask for other ranges. */
    private void update(Optimizer current, ReportedTrial reported) {
        Trial trial = reported.trial();
        Point before = running.remove(trial.number);
        if (before != null) {
            current.withdraw(before);
        }
        Map<String, Object> values = new LinkedHashMap<>();
        Point planned = trial.state == State.RUNNING ? suggested.get(trial.number) : suggested.remove(trial.number);
        if (planned != null && trial.state != State.COMPLETE) {
            values.putAll(planned.values());
        }
        trial.params.forEach((name, suggestion) -> values.put(name, suggestion.value()));
        if (values.isEmpty()) {
            return;
        }
        Point point = new Point(values);
        switch (trial.state) {
            case RUNNING, WAITING -> {
                current.start(point);
                current.report(point, reported.steps());
                running.put(trial.number, point);
            }
            case COMPLETE -> {
                // A trial from before the constraints were given is not known to be feasible, or to be infeasible.
                if (reported.constraints().length == constraints) {
                    double[] results = trial.values.stream()
                            .mapToDouble(Double::doubleValue)
                            .toArray();
                    current.tell(point, new Evaluation(results, reported.constraints()), reported.steps());
                }
            }
            case FAIL -> current.tell(point, Double.NaN);
            case PRUNED -> {
                // People also prune a point that cannot run, or that diverges. That is a failure, and no poor start.
                double[] steps = reported.steps().values();
                if (steps.length > 0 && Double.isFinite(steps[steps.length - 1])) {
                    current.tellPruned(point, reported.steps());
                } else {
                    current.tell(point, Double.NaN);
                }
            }
        }
    }

    private static double storedForm(Study study, String name, Object value) {
        Distribution latest = study.trials.stream()
                .map(trial -> trial.params.get(name))
                .filter(Objects::nonNull)
                .reduce((earlier, later) -> later)
                .orElseThrow()
                .distribution();
        if (!(latest instanceof Choices choices)) {
            return ((Number) value).doubleValue();
        }
        return IntStream.range(0, choices.values().size())
                .filter(index ->
                        PythonValues.distinct(List.of(value, choices.values().get(index)))
                                        .size()
                                == 1)
                .findFirst()
                .orElseThrow();
    }
}
