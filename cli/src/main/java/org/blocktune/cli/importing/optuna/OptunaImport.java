package org.blocktune.cli.importing.optuna;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.blocktune.cli.importing.draft.ImportDraft;
import org.blocktune.cli.importing.draft.ImportRequest;
import org.blocktune.cli.importing.optuna.Study.State;
import org.blocktune.cli.writing.ParameterLine;
import org.blocktune.model.BadInputException;
import org.blocktune.optimizer.space.Space;
import org.blocktune.report.format.Formats;
import org.blocktune.worker.command.CommandCheck;

/** Translates an Optuna study into a sweep that goes on from its results. */
public final class OptunaImport {
    static final long MAX_BYTES = 1L << 30;
    private static final int MAX_RECORDED = 20;

    private final ImportRequest request;
    private final Study study;
    private final ImportDraft draft;

    private OptunaImport(ImportRequest request, Study study) {
        this.request = request;
        this.study = study;
        draft = new ImportDraft(request, "the Optuna study '" + study.name + "' in " + request.source());
    }

    public static ImportDraft fromDatabase(ImportRequest request) {
        requireWithinLimit(request);
        return new OptunaImport(request, DatabaseReader.read(request.source(), request.study())).translate();
    }

    public static ImportDraft fromJournal(ImportRequest request) {
        requireWithinLimit(request);
        return new OptunaImport(request, JournalReader.read(request.source(), request.study())).translate();
    }

    private static void requireWithinLimit(ImportRequest request) {
        try {
            if (ReadOnlyDatabase.size(request.source()) > MAX_BYTES) {
                throw new BadInputException(request.source() + " is over " + (MAX_BYTES >> 30) + " GiB, the limit for"
                        + " an Optuna storage. Copy the one study to a new file with optuna.copy_study, or some of its"
                        + " trials with study.add_trials.");
            }
        } catch (IOException e) {
            throw new BadInputException(request.source() + " cannot be read: " + e.getMessage(), e);
        }
    }

    private ImportDraft translate() {
        requireParameters();
        study.skipped.forEach(draft::differs);
        if (!study.name.startsWith("no-name-")) {
            draft.setLabel(study.name);
        }
        StudyMetrics metrics = StudyMetrics.of(study, request, draft);
        writeMetrics(metrics);
        List<ParameterLine> lines = StudySpace.write(study, draft);
        Space space = draft.parse().sweep().space();
        StudyResults results = new StudyResults(study, metrics, space, draft);
        results.writeWarmStart(request.besideOutput("-optuna.json"));
        results.writeFirst();
        writeCommand(space, lines, metrics);
        attributes(metrics);
        draft.set("optimizer", "bayesian", "A study does not store its sampler, its pruner or its budget.");
        draft.set("trials", 100);
        listPruning();
        return draft;
    }

    private void writeMetrics(StudyMetrics metrics) {
        if (metrics.tuned().size() == 1) {
            draft.set("metric", metrics.name());
            draft.set("goal", Formats.goal(metrics.goal()));
        } else {
            Map<String, String> goals = new LinkedHashMap<>();
            metrics.tuned().forEach((name, goal) -> goals.put(name, Formats.goal(goal)));
            draft.set("metrics", goals);
        }
    }

    private void requireParameters() {
        long count = study.trials.stream()
                .flatMap(trial -> trial.params.keySet().stream())
                .distinct()
                .count();
        String which = request.source() + ": the study '" + study.name + "' has ";
        if (count == 0) {
            throw new BadInputException(which
                    + (study.trials.isEmpty() ? "no trials" : "no trial that suggested a parameter")
                    + ", and Optuna stores the space only with the trials. Run one in Optuna, or write the sweep file"
                    + " with blocktune init.");
        }
        if (count > Space.MAX_PARAMETERS) {
            throw new BadInputException(which + count + " parameters. A sweep may have " + Space.MAX_PARAMETERS + ".");
        }
    }

    private void writeCommand(Space space, List<ParameterLine> lines, StudyMetrics metrics) {
        String task = "A script must take the parameters as arguments, and print its result, as in "
                + metrics.tuned().keySet().stream().map(name -> name + "=0.31").collect(Collectors.joining(" "));
        if (request.command().isEmpty()) {
            draft.setNoCommand(
                    "An Optuna study has no command.",
                    "To run trials, add a Python function as objective.function, or a script as objective.command. "
                            + task);
        } else {
            StudyCommand command = new StudyCommand(request.command(), space, request.here());
            draft.setSpace(lines.stream().map(command::adapted).toList());
            draft.setCommand(
                    CommandCheck.withOwnOutput(command.words(), request.here()),
                    request.here(),
                    "This runs one trial. " + task);
        }
    }

    private void attributes(StudyMetrics metrics) {
        Map<String, Boolean> isNumber = new LinkedHashMap<>();
        study.trials.forEach(trial -> trial.userAttributes.forEach(
                (name, value) -> isNumber.merge(name, value.isNumber(), Boolean::logicalOr)));
        for (String name : metrics.names()) {
            if (isNumber.remove(name) != null) {
                draft.differs("Left out: the user attribute " + name + ", which has the metric's name.");
            }
        }
        List<String> numbers = new ArrayList<>(metrics.untuned());
        List<String> others = new ArrayList<>();
        isNumber.forEach((name, number) -> (number ? numbers : others).add(name));
        List<String> recorded = numbers.stream()
                .filter(name -> !name.isBlank() && name.equals(name.strip()))
                .distinct()
                .limit(MAX_RECORDED)
                .toList();
        if (!recorded.isEmpty() && !request.command().isEmpty()) {
            draft.set("record", recorded, "The study's other numbers. Each is kept if the script prints it.");
        }
        if (isNumber.containsValue(true)) {
            draft.summarize("The trials' user attributes that are numbers are kept with the results, as metrics: "
                    + ImportDraft.some(numbers.subList(metrics.untuned().size(), numbers.size())) + ".");
        }
        if (!others.isEmpty()) {
            draft.differs(
                    "Left out: the trials' user attributes that are no numbers: " + ImportDraft.some(others) + ".");
        }
        if (!study.userAttributes.isEmpty()) {
            draft.differs("Left out: the study's user attributes: "
                    + ImportDraft.some(List.copyOf(study.userAttributes.keySet())) + ".");
        }
    }

    /** Optuna's successive halving leaves a mark on each trial that it judges. */
    private void listPruning() {
        if (study.hasIntermediateValues || !study.inState(State.PRUNED).isEmpty()) {
            boolean halving =
                    study.trials.stream().anyMatch(trial -> trial.systemAttributes.containsKey("completed_rung_0"));
            draft.differs((study.hasIntermediateValues ? "Left out: the trials' intermediate values. " : "")
                    + "This sweep prunes nothing. To prune, let the script print each step beside the metric, and add"
                    + " pruning: " + (halving ? "asha" : "median") + ".");
        }
    }
}
