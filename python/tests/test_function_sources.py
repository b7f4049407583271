"""How a trial's process gets the function: from a module, from the script itself, or as a copy."""

import functools
import sys
import threading
from pathlib import Path

import blocktune
import pytest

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
    ("change", "lost"),
    [
        ("EPOCHS = 10", ["EPOCHS"]),
        ("import json as codec", ["codec"]),
        ("CONFIG['a']['b'] = 2", ["CONFIG"]),
        ("CONFIG.update(c=1)", ["CONFIG"]),
        ("load()", ["DATA"]),
        ("objective = print", ["objective"]),
        ("x = total = CONFIG['a']; os.environ['A'] = 'b'", []),
    ],
)
@pytest.mark.parametrize("in_main", [False, True])
def test_the_globals_that_an_import_would_miss_are_found(project, change, lost, in_main):
    declared = "" if "CONFIG" in change or "DATA" in lost else f"global {lost[0]}; "
    project.write(
        "tune.py",
        f"""
        import os
        from blocktune._main_script import MainScript

        EPOCHS, CONFIG, DATA = 1, dict(a=dict(b=1)), None

        def load():
            global DATA
            DATA = [1]

        class Model:
            def fit(self):
                return [EPOCHS for _ in CONFIG], DATA, codec, os

        def objective(x):
            total = Model().fit()

        def main():
            {declared + change if in_main else "pass"}
            print(MainScript(__file__).globals_lost_on_import("objective"))

        if __name__ == "__main__":
            {"pass" if in_main else change}
            main()
        """,
    )

    assert project.run(sys.executable, "tune.py") == f"{lost}\n"


def test_a_function_sees_the_globals_that_the_script_set_under_its_guard(project):
    project.write(
        "tune.py",
        """
        import blocktune

        EPOCHS = 1

        def objective(x):
            return x * EPOCHS

        if __name__ == "__main__":
            EPOCHS = 10
            print("found", blocktune.run(objective, {"x": [3]}).best.value)
        """,
    )

    assert "found 30" in project.run(sys.executable, "tune.py")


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
    assert Path("runs/objective.function/pickled_function.pickle").stat().st_mode & 0o077 == 0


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
