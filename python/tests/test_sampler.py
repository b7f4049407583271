"""blocktune.optuna.Sampler in real studies. wheel/test_sampler_contract.py has Optuna's own tests."""

import gc
import os
import pickle
import signal
import statistics
import sys
from pathlib import Path

import blocktune
import optuna
import pytest


def bowl(trial):
    return (trial.suggest_float("x", -5, 5) - 1) ** 2 + (trial.suggest_float("y", -5, 5) + 2) ** 2


def new_study(seed=0, **options):
    return optuna.create_study(sampler=blocktune.optuna.Sampler(seed), **options)


@pytest.mark.parametrize(("direction", "sign"), [("minimize", 1), ("maximize", -1)])
def test_it_finds_what_random_search_would_not(project, direction, sign):
    study = new_study(direction=direction)

    study.optimize(lambda trial: sign * bowl(trial), n_trials=30)

    # Of 30 random points, one is this close once in twenty studies.
    assert abs(study.best_value) < 0.05


def test_a_conditional_space_with_pruned_and_failed_trials(project):
    def objective(trial):
        model = trial.suggest_categorical("model", [None, "net", "tree"])
        if model is None:
            raise ValueError
        if model == "tree":
            trial.report(5 + trial.suggest_int("depth", 2, 32, step=2), step=1)
            raise optuna.TrialPruned
        layers = trial.suggest_int("layers", 1, 3)
        return sum((trial.suggest_float(f"width{i}", 0, 1) - 0.3) ** 2 for i in range(layers)) + abs(layers - 2)

    study = new_study()

    study.optimize(objective, n_trials=50, catch=(ValueError,))

    # Random search comes this close in one study of thirty, and tries the net in a third of its trials.
    assert study.best_value < 0.002
    # A trial that is the first of its kind, or follows one, is partly random. Later ones never repeat a point.
    late = [tuple(trial.params.items()) for trial in study.trials[15:]]
    assert len(set(late)) == len(late)
    assert sum(trial.params["model"] == "net" for trial in study.trials[25:]) >= 15


def test_it_keeps_away_from_points_that_are_pruned_for_being_impossible(project):
    def objective(trial):
        x = trial.suggest_float("x", 0, 1)
        if x > 0.6:
            raise optuna.TrialPruned
        return x

    study = new_study(direction="maximize")

    study.optimize(objective, n_trials=25)

    assert sum(trial.params["x"] > 0.7 for trial in study.trials) <= 6


def test_threads_get_different_points(project):
    study = new_study()

    study.optimize(bowl, n_trials=40, n_jobs=4)

    assert len({tuple(trial.params.values()) for trial in study.trials}) == 40
    assert study.best_value < 0.1


def test_it_learns_from_a_study_that_has_trials_and_survives_pickling(project):
    storage = "sqlite:///study.db"
    earlier = optuna.create_study(storage=storage, study_name="s", sampler=optuna.samplers.RandomSampler(0))
    earlier.optimize(bowl, n_trials=25)
    study = optuna.load_study(storage=storage, study_name="s", sampler=blocktune.optuna.Sampler(0))
    study.enqueue_trial({"x": 4.5})

    study.optimize(bowl, n_trials=3)
    study.sampler = pickle.loads(pickle.dumps(study.sampler))
    study.optimize(bowl, n_trials=3)

    assert study.trials[25].params["x"] == 4.5
    assert statistics.median(trial.value for trial in study.trials[26:]) < 1


def test_a_seed_gives_the_same_trials(project):
    def trials(sampler):
        study = optuna.create_study(sampler=sampler)
        study.optimize(bowl, n_trials=12)
        return [trial.params for trial in study.trials]

    assert trials(blocktune.optuna.Sampler(1)) == trials(blocktune.optuna.Sampler(1))


def test_a_small_space_goes_on_after_every_point_has_run(project):
    study = new_study()

    study.optimize(lambda trial: trial.suggest_int("n", 1, 4), n_trials=7)

    assert sorted(trial.params["n"] for trial in study.trials[:4]) == [1, 2, 3, 4]
    assert len(study.trials) == 7


def test_its_process_ends_when_it_is_closed_or_collected(project):
    study = new_study()
    study.optimize(bowl, n_trials=2)
    assert len(project.processes()) == 1
    study.sampler.close()
    assert not project.processes()

    study.optimize(bowl, n_trials=1)
    del study
    gc.collect()
    assert not project.processes()


def test_its_process_ends_when_python_is_killed(project):
    project.write(
        "tune.py",
        """
        import signal, blocktune, optuna

        study = optuna.create_study(sampler=blocktune.optuna.Sampler())
        study.optimize(lambda trial: trial.suggest_float("x", 0, 1), n_trials=2)
        open("holding", "w").close()
        signal.pause()
        """,
    )
    caller = project.start(sys.executable, "tune.py")
    project.wait_until(Path("holding").exists, caller)
    assert len(project.processes()) == 2

    os.kill(caller.pid, signal.SIGKILL)

    project.wait_until(lambda: not project.processes())
