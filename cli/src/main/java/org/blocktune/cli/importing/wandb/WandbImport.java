package org.blocktune.cli.importing.wandb;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.blocktune.cli.importing.draft.ImportDraft;
import org.blocktune.cli.importing.draft.ImportRequest;
import org.blocktune.cli.sweepfile.MetricGoals;
import org.blocktune.cli.sweepfile.YamlValue;
import org.blocktune.cli.writing.YamlText;
import org.blocktune.model.BadInputException;
import org.blocktune.optimizer.Goal;
import org.blocktune.report.format.Formats;

/** Translates the top-level keys of a W&amp;B sweep file. */
public final class WandbImport {
    private static final String NO_COUNTERPART = "has no counterpart.";
    private static final int DEFAULT_TRIALS = 100;

    private final ImportRequest request;
    private final WandbKeys root;
    private final ImportDraft draft;

    private String metric = "loss";
    private boolean reducesToBest;

    private WandbImport(ImportRequest request, WandbKeys root) {
        this.request = request;
        this.root = root;
        draft = new ImportDraft(request, "the W&B sweep file " + request.source());
    }

    public static ImportDraft translate(ImportRequest request) {
        YamlValue file = YamlValue.read(request.source());
        String wanted = "a W&B sweep file, with keys such as 'method:' and 'parameters:', or an Optuna study's file";
        if (!file.isMap()) {
            throw file.expected(wanted);
        }
        WandbKeys root = new WandbKeys(file, "");
        if (root.has("space") && !root.has("parameters")) {
            throw file.problem("this is a sweep file of Blocktune already. Use it with blocktune check or run.");
        }
        YamlValue parameters = root.require("parameters", "'parameters'. Give " + wanted + ".");
        if (request.study() != null) {
            throw new BadInputException(
                    "--study picks an Optuna study, and " + request.source() + " is a W&B sweep file. Leave it out.");
        }
        return new WandbImport(request, root).translate(parameters);
    }

    private ImportDraft translate(YamlValue parameterTree) {
        root.take("name").ifPresent(name -> draft.setLabel(name.text()));
        root.take("description")
                .ifPresent(text -> draft.differs("description has no counterpart. It reads: "
                        + Formats.excerpt(text.text().strip().replaceAll("\\s+", " "), 1000)));
        String optimizer = optimizer();
        boolean grid = optimizer.equals("grid");
        metric();
        List<WandbParameter> parameters = new ArrayList<>(WandbSpace.read(parameterTree, draft, grid));
        if (parameters.stream().allMatch(WandbParameter::isConstant)) {
            parameters.set(0, parameters.get(0).asChoice()); // A space needs one parameter that is no constant.
        }
        WandbObjective objective = new WandbObjective(request, draft, parameters, metric);
        draft.setSpace(objective.write(root).stream().map(WandbParameter::line).toList());
        if (reducesToBest && objective.isWritten()) {
            draft.addToObjective("reduce", "best", "");
        }
        draft.set("optimizer", optimizer);
        budget(grid);
        root.take("early_terminate").ifPresent(this::pruning);
        root.listRest(draft, NO_COUNTERPART);
        return draft;
    }

    private String optimizer() {
        String method = root.take("method")
                .map(node -> node.keyword("bayes bayesian", "random", "grid", "custom"))
                .orElse("");
        if (method.isEmpty() || method.equals("custom")) {
            draft.differs((method.isEmpty() ? "The file has no method." : "method: custom has no counterpart.")
                    + " The optimizer is bayesian.");
        }
        return method.equals("random") || method.equals("grid") ? method : "bayesian";
    }

    private void metric() {
        Optional<WandbKeys> keys = root.take("metric").map(node -> new WandbKeys(node, "{name: loss, goal: minimize}"));
        Optional<String> named = keys.flatMap(map -> map.take("name")).map(YamlValue::text);
        Optional<Goal> stated = keys.flatMap(map -> map.take("goal")).map(this::goal);
        metric = Optional.ofNullable(request.metric()).or(() -> named).orElse(metric);
        if (request.metric() == null && named.isEmpty()) {
            draft.differs("The file names no metric, and a sweep needs one. It is taken to be loss: if the script logs"
                    + " another, change metric and goal.");
        }
        Optional<YamlValue> target = keys.flatMap(map -> map.take("target"));
        if (named.isPresent() && !named.get().equals(metric)) {
            draft.differs("--metric takes the place of the file's metric, " + named.get() + ", and of its goal"
                    + (target.isPresent() ? " and target." : "."));
            stated = Optional.empty();
        } else {
            target.ifPresent(value -> draft.set("target", value.real()));
        }
        Goal goal = chooseGoal(stated);
        // define_metric(summary="max") makes W&B keep a metric's best value as name.max.
        if (metric.matches(goal == Goal.MAXIMIZE ? ".+\\.(max|best)" : ".+\\.(min|best)")) {
            String logged = metric.substring(0, metric.lastIndexOf('.'));
            draft.differs("The metric " + metric + " is taken for W&B's summary of " + logged
                    + ", so the best value of " + logged + " counts.");
            metric = logged;
            reducesToBest = true;
        }
        draft.set("metric", metric);
        draft.set("goal", Formats.goal(goal));
        keys.ifPresent(map -> map.listRest(draft, NO_COUNTERPART));
    }

    private Goal goal(YamlValue node) {
        String goal = node.keyword("minimize minimise min minimum", "maximize maximise max maximum");
        if (goal.equals("maximize") && !node.text().equals(goal)) {
            draft.differs(
                    "goal: " + node.text() + " is taken for maximize. W&B knows no such goal, and would minimize.");
        }
        return goal.equals("minimize") ? Goal.MINIMIZE : Goal.MAXIMIZE;
    }

    private Goal chooseGoal(Optional<Goal> stated) {
        Goal asked = request.goal();
        if (asked != null) {
            stated.filter(goal -> goal != asked)
                    .ifPresent(goal -> draft.differs("--" + Formats.goal(asked) + " overrides the file's goal."));
            return asked;
        }
        if (stated.isPresent()) {
            return stated.get();
        }
        Optional<Goal> implied = MetricGoals.of(metric);
        if (implied.isEmpty()) {
            draft.differs("The file gives no goal for " + metric + ", so it is minimized, as in W&B.");
        } else if (implied.get() == Goal.MAXIMIZE) {
            draft.differs(
                    "The file gives no goal for " + metric + ". W&B would minimize it; by its name, it is maximized.");
        }
        return implied.orElse(Goal.MINIMIZE);
    }

    private void budget(boolean grid) {
        Optional<Integer> cap = root.take("run_cap").map(node -> node.atLeast(1));
        if (cap.isEmpty() && !grid) {
            draft.differs("With no run_cap, a W&B sweep runs until it is stopped. This one ends after " + DEFAULT_TRIALS
                    + " trials: raise trials, and run it again, to go on.");
        }
        if (cap.isPresent() || !grid) {
            draft.set("trials", cap.orElse(DEFAULT_TRIALS));
        }
    }

    /** W&amp;B's Hyperband is one bracket of successive halving, with rungs that are {@code eta} times apart. */
    private void pruning(YamlValue node) {
        WandbKeys keys = new WandbKeys(node, "{type: hyperband, min_iter: 3}");
        String type = keys.take("type").map(YamlValue::text).orElse("hyperband");
        if (!type.equalsIgnoreCase("hyperband")) {
            draft.differs("early_terminate of type " + type + " has no counterpart, so no trial is pruned.");
            return;
        }
        Optional<YamlValue> factor = keys.take("eta");
        double eta = factor.map(YamlValue::real).orElse(3.0);
        if (eta <= 1) {
            throw factor.orElseThrow().expected("a number above 1");
        }
        int first;
        if (keys.has("max_iter") && (keys.has("s") || !keys.has("min_iter"))) {
            int last = keys.require("max_iter", "max_iter. Give the last step.").atLeast(1);
            int rungs = keys.require("s", "s, which max_iter needs. Give the number of rungs, or min_iter.")
                    .atLeast(1);
            first = firstRung(last, rungs, eta);
            draft.differs("early_terminate: the first rung is at step " + first + ", as in W&B. The rungs do not end"
                    + " below max_iter, so a trial that runs past step " + last + " can be pruned there too.");
        } else {
            first = keys.require("min_iter", "min_iter or max_iter. Add one.").atLeast(1);
        }
        draft.set("pruning", new Asha(first, eta));
        keys.listRest(draft, "is not used.");
    }

    private static int firstRung(int last, int rungs, double eta) {
        double rung = last;
        for (int i = 0; i < rungs && rung / eta >= 1; i++) {
            rung /= eta;
        }
        return (int) rung;
    }

    private record Asha(int minStep, double factor) {
        @Override
        public String toString() {
            return "{type: asha, min_step: " + minStep + ", factor: "
                    + YamlText.value(factor).replaceFirst("\\.0$", "") + "}";
        }
    }
}
