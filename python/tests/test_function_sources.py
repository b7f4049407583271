"""How a trial's process gets the function: from a module, from the script itself, or as a copy."""

import argparse
import decimal
import functools
import re
import sys
import threading
from pathlib import Path

import blocktune
import numpy
import pytest
from blocktune._function_target import target_of

ONE_POINT = {"x": [3]}


def test_a_function_in_a_package_keeps_its_relative_imports(project):
    project.write("lab/__init__.py", "")
    project.write("lab/constants.py", "OFFSET = 10")
    train = project.module("lab.train", "from .constants import OFFSET\ndef objective(x): return x + OFFSET")

    assert blocktune.run(train.objective, ONE_POINT).best.value == 13


def test_a_function_in_the_script_sees_its_arguments_and_can_start_processes(project):
    project.write(
        "my scripts/tune-it.py",
        """
        import multiprocessing, sys, blocktune

        OFFSET = int(sys.argv[1])

        def double(x):
            return 2 * x

        def objective(x):
            total = OFFSET
            for method in ("fork", "spawn"):
                with multiprocessing.get_context(method).Pool(1) as pool:
                    total += pool.apply(double, [x])
            return total

        if __name__ == "__main__":
            print("found", blocktune.run(objective, {"x": [3]}).best.value)
        """,
    )

    assert "found 112" in project.run(sys.executable, "my scripts/tune-it.py", "100")


@pytest.mark.parametrize(
    ("change", "sent"),
    [
        ("global EPOCHS; EPOCHS = 10", ["EPOCHS"]),
        ("global codec; import json as codec", ["codec"]),
        ("CONFIG['a']['b'] = 2", ["CONFIG"]),
        ("dict.update(CONFIG, c=1)", ["CONFIG"]),
        ("configure()", ["CONFIG"]),
        ("load()", ["DATA"]),
        ("Model.layers = 3", ["Model"]),
        ("x = total = EPOCHS; Model(); UNUSED.clear(); os.environ['A'] = 'b'", []),
    ],
)
@pytest.mark.parametrize("in_main", [False, True])
def test_the_globals_that_an_import_would_miss_are_found(project, change, sent, in_main):
    project.write(
        "tune.py",
        f"""
        import os, sys
        from blocktune._script import Script

        EPOCHS, CONFIG, DATA = 1, dict(a=dict(b=1)), None
        UNUSED = []

        def load():
            global DATA
            DATA = [1]

        def configure():
            CONFIG.pop("a")

        def fit():
            return [EPOCHS for _ in CONFIG], DATA, codec, os

        STEPS = dict(fit=fit)

        class Model:
            pass

        def objective(x):
            total = STEPS["fit"](), Model()

        def main():
            {change if in_main else "pass"}
            script = Script(sys.modules[__name__], objective.__name__)
            print(sorted(script.globals_set_by_guard() | script.globals_seen_by_guard()))

        if __name__ == "__main__":
            {"pass" if in_main else re.sub("global .*?; ", "", change)}
            main()
        """,
    )

    assert project.run(sys.executable, "tune.py") == f"{sent}\n"


def test_a_function_gets_the_scripts_arguments_in_every_launch_and_only_their_change_is_an_edit(project):
    script = """
        import argparse, dataclasses, pickle, blocktune

        @dataclasses.dataclass
        class Config:
            offset: int = 0

        config = Config()

        def objective(x):
            pickle.dumps(config)
            return x * args.scale + config.offset

        if __name__ == "__main__":
            parser = argparse.ArgumentParser()
            parser.add_argument("--scale", type=int)
            parser.add_argument("--trials", type=int)
            args = parser.parse_args()
            setattr(config, "offset", 1000)
            blocktune.run(objective, {"x": blocktune.integer(1, 9)}, optimizer="grid", trials=args.trials)
        """
    project.write("tune.py", script)
    project.write("cloudpickle.py", "raise ModuleNotFoundError")
    project.run(sys.executable, "tune.py", "--scale=10", "--trials=1")
    project.write("tune.py", script + "    print('an edit of the block')\n")
    project.run(sys.executable, "tune.py", "--scale=10", "--trials=2")
    project.run(sys.executable, "-m", "blocktune", "resume", "runs/objective", "--trials=3")
    project.run(sys.executable, "tune.py", "--scale=100", "--trials=4")

    sweep = blocktune.load("runs/objective")
    assert [(trial.value, trial.ranked) for trial in sweep.trials] == [
        *[(value, False) for value in (1010, 1020, 1030)],
        (1100, True),
    ]
    assert len({trial.json["code"] for trial in sweep.trials[:3]}) == 1


@pytest.mark.parametrize(
    ("reading", "counts"),
    [("N = int(sys.argv[1])", True), ("N = parse()", True), ("N = 1", False)],
)
def test_the_command_line_counts_where_an_import_reads_it(project, monkeypatch, reading, counts):
    text = f"import sys\ndef parse(): return sys.argv\n{reading}\ndef objective(x): return N"
    monkeypatch.setattr(sys, "argv", ["tune.py", "1"])
    train = project.module("train", text)
    before = target_of(train.objective).digest
    monkeypatch.setattr(sys, "argv", ["tune.py", "2"])

    assert (target_of(train.objective).digest != before) == counts


class Slotted:
    __slots__ = ("epochs",)

    def __init__(self, epochs):
        self.epochs = epochs


@pytest.mark.parametrize(
    "make",
    [
        lambda n: n,
        lambda n: Slotted(n),
        lambda n: {"model": argparse.Namespace(layers=[argparse.Namespace(width=n)])},
        lambda n: numpy.float32(n),
        lambda n: numpy.random.rand(n),
        lambda n: [numpy.dtype("f2"), numpy.dtype("f4")][n - 1],
        lambda n: [min, max][:: 3 - 2 * n],
        lambda n: decimal.Decimal(n),
        lambda n: functools.partial(round, ndigits=n),
    ],
)
def test_a_change_of_what_a_copy_uses_is_an_edit(make):
    def digest(n):
        setting = make(n)
        return target_of(lambda x: setting).digest

    assert digest(1) == digest(1) != digest(2)


def test_a_copied_class_can_be_saved_in_a_checkpoint(project):
    code = """
import blocktune, pickle
class Model: pass
print("found", blocktune.run(lambda x: len(pickle.dumps(Model())) and x, {"x": [3]}).best.value)
"""

    assert "found 3" in project.run(sys.executable, "-c", code)


def test_a_script_with_no_guard_is_told_so_and_starts_no_other_sweep(project):
    project.write(
        "tune.py",
        """
        import blocktune

        def objective(x):
            return x

        blocktune.run(objective, {"x": blocktune.real(0, 1)}, trials=100)
        """,
    )

    output = project.run(sys.executable, "tune.py", status=1)

    assert 'put the call under `if __name__ == "__main__":`' in output.splitlines()[-1]
    assert "BadInputError" in output.splitlines()[-1]
    assert not list(Path().glob("runs/*/trials/*"))


def test_a_call_inside_a_trial_is_refused(project, monkeypatch):
    monkeypatch.setenv("BLOCKTUNE_PARAMS", "{}")

    with pytest.raises(blocktune.BadInputError, match="without end"):
        blocktune.run("train:objective", ONE_POINT)


def test_a_closure_is_copied_and_an_edit_of_its_values_is_noticed(project, capfd):
    def tune(offset, scale, trials):
        def objective(x, scale):
            return x * scale + offset

        space = {"x": blocktune.integer(1, 9)}
        return blocktune.run(functools.partial(objective, scale=scale), space, optimizer="grid", trials=trials)

    assert tune(10, 2, trials=1).best.value == 12
    assert tune(10, 2, trials=2).best.value == 12
    assert "changed" not in capfd.readouterr().err

    edited = tune(100, 2, trials=4)

    assert "changed" in capfd.readouterr().err
    assert edited.best.value >= 102
    assert Path("runs/objective.function/call.pickle").stat().st_mode & 0o077 == 0


def test_another_function_of_the_same_name_does_not_get_the_first_ones_results(project):
    first = project.module("first", "def objective(x): return x")
    second = project.module("second", "def objective(x): return x + 100")
    blocktune.run(first.objective, ONE_POINT)

    with pytest.raises(blocktune.BadInputError, match=r"second\.py"):
        blocktune.run(second.objective, ONE_POINT)
    assert blocktune.run(second.objective, ONE_POINT, fresh=True).best.value == 103


def test_a_function_that_cannot_be_copied_is_told_why(project):
    lock = threading.Lock()

    with pytest.raises(blocktune.BadInputError, match=r"cannot pickle '_thread.lock' object\. Create that inside"):
        blocktune.run(lambda x: x + lock.locked(), ONE_POINT)


def test_without_cloudpickle_a_lambda_is_told_what_to_install(project, monkeypatch):
    monkeypatch.delitem(sys.modules, "blocktune._function_pickle", raising=False)
    monkeypatch.setitem(sys.modules, "cloudpickle", None)

    with pytest.raises(blocktune.BadInputError, match="pip install cloudpickle"):
        blocktune.run(lambda x: x, ONE_POINT)
