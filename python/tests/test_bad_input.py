"""A mistake raises BadInputError before any trial."""

import re
from pathlib import Path

import blocktune
import pytest

SPACE = {"x": blocktune.real(0, 1)}


@pytest.mark.parametrize(
    ("space", "keys", "message"),
    [
        ({"x": blocktune.real(1, 0)}, {}, "space.x"),
        ({"x": blocktune.real(0, 1, lgo=True)}, {}, "lgo"),
        (SPACE, {"n_trials": 5}, "n_trials"),
        (SPACE, {"local": 0}, "--local"),
        (None, {}, "space"),
        ({"x": (0.1, 1.0)}, {}, "blocktune.real(0.1, 1.0) or"),
        ({"x": (1, 2, 3)}, {}, "Write [1, 2, 3] for a choice, or {'value': [1, 2, 3]} for a constant"),
        ({"x": [min, max]}, {}, "space.x: <built-in function min> cannot be a setting"),
        ({"x": {"a", "b"}}, {}, "space.x: {"),
        ({"x": blocktune.real(0, float("inf"))}, {}, "space.x.high: inf cannot be a setting"),
        (SPACE, {"out": "train.py/below"}, "cannot be written"),
    ],
)
def test_a_mistake_in_the_space_or_a_setting(project, capfd, space, keys, message):
    train = project.module("train", "def objective(x): open('ran', 'w')")

    with pytest.raises(blocktune.BadInputError, match=re.escape(message)) as raised:
        blocktune.run(train.objective, space, **keys)

    assert ".json" not in str(raised.value)
    assert capfd.readouterr() == ("", "")
    assert not Path("ran").exists()
    assert not list(Path().glob("runs/*"))


@pytest.mark.parametrize(
    ("objective", "message"),
    [
        (0.5, "without calling it"),
        ("python train.py", "does not name a function"),
        ("missing.py:objective", "missing.py does not exist"),
        ({"function": "train:objective", "read": "x.json"}, "goes with 'command'"),
    ],
)
def test_a_mistake_in_the_objective(project, objective, message):
    with pytest.raises(blocktune.BadInputError, match=re.escape(message)):
        blocktune.run(objective, SPACE)


def test_loading_what_is_no_sweep(project):
    with pytest.raises(blocktune.BadInputError, match="does not exist"):
        blocktune.load("runs/missing")
