"""What a function is given, and what becomes of what it gives."""

import json
import os
import sys
from pathlib import Path

import blocktune
import numpy
import pytest


def test_the_best_point_is_found_and_the_same_call_goes_on(project, capfd):
    train = project.module(
        "train",
        """
        def objective(x, name):
            print("loss=-100")
            with open("calls", "a") as calls:
                print(x, name, file=calls)
            return (x - 2) ** 2 + len(name)
        """,
    )
    space = {"x": blocktune.integer(1, 3), "name": ["a b", "{x} $HOME ü"]}

    first = blocktune.run(train.objective, space, trials=2, optimizer="grid")
    sweep = blocktune.run(train.objective, space, trials=6, optimizer="grid", local=2)

    assert len(first.trials) == 2
    assert (sweep.best.params, sweep.best.value) == ({"x": 2, "name": "a b"}, 3)
    assert sorted(Path("calls").read_text(encoding="utf-8").splitlines()) == [
        f"{x} {name}" for x in (1, 2, 3) for name in space["name"]
    ]
    assert sweep.path == project.folder / "runs/objective"
    assert sorted(os.listdir("runs")) == ["objective", "objective.function"]
    assert "trial 5 complete" in capfd.readouterr().out


def test_a_function_of_one_dict_gets_every_kind_of_value_as_it_was_given(project):
    train = project.module(
        "train",
        """
        import json, blocktune

        def objective(config):
            assert config == blocktune.params()
            with open("seen", "w") as seen:
                json.dump(config, seen)
            return 1
        """,
    )
    space = {
        "optim.lr": blocktune.real(numpy.float32(0.25), 1, log=True, default=0.5),
        "whole": blocktune.real(1, 3, default=2),
        "amp": blocktune.flag(default=True),
        "units": blocktune.choice([(64,), (64, 32)], default=(64, 32)),
        "norm": blocktune.choice([None, "null"], default="null"),
        "version": blocktune.choice(["3.10", "no", "1e3"], default="3.10"),
        "batch": blocktune.choice(numpy.array([16, 32]), default=32),
        "depth": blocktune.choice(range(1, 4), default=3),
        "momentum": blocktune.real(0, 1, when={"amp": False}),
        "data": Path("data/set"),
        "resume": None,
    }

    blocktune.run(train.objective, space, trials=1, derived={"half": "batch / 2"})

    assert Path("seen").read_text() == json.dumps(
        {
            **{"optim.lr": 0.5, "whole": 2.0, "amp": True, "units": [64, 32], "norm": "null", "version": "3.10"},
            **{"batch": 32, "depth": 3, "data": "data/set", "resume": None, "half": 16.0},
        }
    )


def test_each_kind_of_result_is_taken_or_refused_with_the_reason(project, capfd):
    train = project.module(
        "train",
        """
        import os, sys, blocktune

        def divide():
            return 1 / 0

        def objective(kind):
            if kind.startswith("numpy"):
                import numpy
            if kind == "reports":
                for step in range(3):
                    print("a bar with no line end", end="", flush=True)
                    blocktune.report(step=step, acc=step / 4)
            return {
                "dict": lambda: {"acc": 0.25, "size": 7},
                "numpy": lambda: numpy.float32(0.75),
                "numpy array": lambda: numpy.arange(2),
                "reports": lambda: None,
                "raises": divide,
                "text": lambda: "0.9",
                "boolean": lambda: True,
                "pair": lambda: (0.9, 1),
                "dict of text": lambda: {"acc": 0.9, "model": "big"},
                "other name": lambda: {"accuracy": 0.9},
                "nothing": lambda: None,
                "nan": lambda: float("nan"),
                "exits": lambda: sys.exit(0),
                "vanishes": lambda: os._exit(0),
            }[kind]()
        """,
    )
    values = {"dict": 0.25, "numpy": 0.75, "reports": 0.5}
    errors = {
        "raises": "the function raised ZeroDivisionError: division by zero",
        "numpy array": "of type ndarray, which is not one number",
        "text": "returned '0.9' of type str, which is not one number",
        "boolean": "returned True of type bool",
        "pair": "returned (0.9, 1) of type tuple",
        "dict of text": "as 'model', 'big' of type str",
        "other name": "it returned accuracy, and its reports gave no finite acc",
        "nothing": "it returned no number",
        "nan": "NaN",
        "exits": "the function raised SystemExit",
        "vanishes": "its process ended before it returned",
    }

    sweep = blocktune.run(train.objective, {"kind": [*values, *errors]}, metric="acc", optimizer="grid")

    trials = {trial.params["kind"]: trial for trial in sweep.trials}
    assert {kind: trial.value for kind, trial in trials.items() if trial.state == "complete"} == values
    for kind, error in errors.items():
        assert error in trials[kind].error.splitlines()[0]
    assert sweep.best.params == {"kind": "numpy"}
    assert trials["dict"].metrics == {"size": 7}
    assert trials["reports"].steps == [(0, 0), (1, 0.25), (2, 0.5)]
    assert 'train.py", line 5, in divide\n    return 1 / 0' in trials["raises"].error
    assert "_function_trial" not in trials["raises"].error
    assert "  | Traceback (most recent call last):" in capfd.readouterr().out


def test_a_script_imports_its_parameters_and_reports_its_steps(project):
    project.write(
        "train.py",
        """
        import blocktune

        x = blocktune.params().get("x", 5)
        for epoch in (1, 2):
            blocktune.report(step=epoch, **{"val/loss": x / epoch})
        """,
    )

    sweep = blocktune.run([sys.executable, "train.py"], {"x": [3, 1]}, metric="val/loss", optimizer="grid")

    assert (sweep.best.params, sweep.best.value) == ({"x": 1}, 0.5)
    assert sweep.trials[sweep.best.trial].steps == [(1, 1), (2, 0.5)]
    assert project.run(sys.executable, "train.py") == ""


def test_a_sweep_file_names_a_function_that_runs_on_each_rank_of_a_block(project):
    project.write("src/helper.py", "OFFSET = 10")
    project.write(
        "src/train.py",
        """
        import os
        from helper import OFFSET

        def objective(x):
            open("rank-" + os.environ["RANK"], "w").close()
            return x + OFFSET if os.environ["RANK"] == "0" else None
        """,
    )
    project.write("s.yaml", "objective: {function: 'src/train.py:objective'}\nspace: {x: [2, 1]}\nblock_size: 2")

    project.run(sys.executable, "-m", "blocktune", "run", "s.yaml", "--local", "2")

    assert blocktune.load("runs/s").best.value == 11
    assert sorted(each.name for each in Path().glob("rank-*")) == ["rank-0", "rank-1"]


def test_a_sweep_in_which_every_trial_fails_raises_with_the_cause(project):
    train = project.module("train", "def objective(rate): return rate")

    with pytest.raises(blocktune.SweepFailedError, match="unexpected keyword argument 'lr'"):
        blocktune.run(train.objective, {"lr": blocktune.real(0, 1), "rate": 1}, trials=50)


def test_importing_the_package_loads_nothing_slow(project):
    loaded = project.run(sys.executable, "-S", "-c", "import sys, blocktune; print(*sys.modules)").split()

    assert not {"subprocess", "typing", "dataclasses", "pathlib", "pandas", "optuna"} & set(loaded)
