"""Several objectives and constraints on results, from a function, through the command line, and in the sampler."""

import json
import sys
from pathlib import Path

import blocktune
import optuna
import pytest

TRAIN = """
    def objective(width, waste):
        return {"acc": 1 - 1 / width, "size": 10 * width + waste, "latency": width}
"""
SPACE = {"width": [1, 2, 4, 8], "waste": [0, 5]}
METRICS = {"acc": "maximize", "size": "minimize"}


def test_the_front_from_the_call_to_the_command_line_and_under_another_constraint(project):
    train = project.module("train", TRAIN)

    def tune(constraint):
        return blocktune.run(train.objective, SPACE, metrics=METRICS, constraints=[constraint], optimizer="grid")

    def best(*flags):
        return project.run(sys.executable, "-m", "blocktune", "best", "runs/objective", *flags)

    nothing = tune("latency < 1")
    assert (nothing.best, nothing.front) == (None, [])

    sweep = tune("latency <= 4")

    assert len(sweep.trials) == 8
    assert [point.params for point in sweep.front] == [{"width": width, "waste": 0} for width in (4, 2, 1)]
    assert sweep.best.trial == sweep.front[0].trial
    assert list(sweep.dataframe().query("not feasible").width) == [8, 8]
    assert list(sweep.dataframe().query("front").id) == [0, 2, 4]
    history = json.loads(Path("runs/objective/coordinator-objective.json").read_text())
    assert (history["metric"], history["goal"], history["best"]["value"]) == ("acc", "maximize", 0.75)
    assert (history["front"], history["tell"][-1]["fY"]) == ([4, 2, 0], 0.75)
    assert json.loads(best("--where", "size < 30", "--json"))["params"] == {"width": 2, "waste": 0}
    assert [line.count('"waste":5') for line in best("--front", "--where", "waste > 0", "--command").splitlines()] == [
        1
    ] * 3


def test_each_metric_is_reported_or_returned_and_belongs_to_the_step_that_counts(project):
    train = project.module(
        "train",
        """
        import blocktune

        def objective(kind):
            if kind == "number":
                blocktune.report(acc=0.5, size=1)
                return 9
            for step, loss, acc in [(1, 3, 0.1), (2, 1, 0.7), (3, 2, 0.9)]:
                blocktune.report(step=step, loss=loss, acc=acc)
            return {"loss": loss, "acc": acc, "size" if kind == "curve" else "sise": 2}
        """,
    )

    sweep = blocktune.run(
        {"function": train.objective, "reduce": "best"},
        {"kind": ["curve", "number", "slip"]},
        metrics=["loss", "acc"],
        constraints=["size < 5"],
        optimizer="grid",
    )

    curve, number, slip = sweep.trials
    assert (curve.value, curve.metrics) == (1, {"acc": 0.7, "size": 2})
    assert (number.value, number.metrics) == (9, {"acc": 0.5, "size": 1})
    assert slip.state == "failed"
    assert "no finite size" in slip.error
    assert "sise" in slip.error


def test_the_sampler_finds_a_front_under_a_constraint(project):
    def objective(trial):
        x, y = trial.suggest_float("x", 0, 1), trial.suggest_float("y", -1, 1)
        trial.set_user_attr("excess", x - 0.5)
        return x + y**2, x - y**2

    sampler = blocktune.optuna.Sampler(0, constraints_func=lambda trial: [trial.user_attrs["excess"]])
    study = optuna.create_study(directions=["minimize", "maximize"], sampler=sampler)

    study.optimize(objective, n_trials=30)

    # One random point in twenty is feasible and this near to the front.
    assert sum(trial.params["x"] <= 0.5 and abs(trial.params["y"]) < 0.1 for trial in study.trials[15:]) >= 8
    assert study.trials[0].system_attrs["constraints"] == (study.trials[0].params["x"] - 0.5,)


def test_the_sampler_refuses_a_fifth_objective(project):
    study = optuna.create_study(directions=["minimize"] * 5, sampler=blocktune.optuna.Sampler())

    with pytest.raises(blocktune.BadInputError, match="there are 5 objectives"):
        study.optimize(lambda trial: [trial.suggest_float("x", 0, 1)] * 5, n_trials=2)
