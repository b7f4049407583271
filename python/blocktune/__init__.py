"""Tunes hyperparameters. This package is a thin layer over the `blocktune` command, which does the work."""

from __future__ import annotations

from ._errors import BadInputError, BlocktuneError, SweepFailedError, TrialStopped
from ._space import choice, flag, integer, real
from ._trial import params, report

# Every trial imports this package, so `typing` and the names that only a sweep's caller needs are not loaded with it.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import optuna as optuna
    from ._run import run
    from ._sweep import Best, Step, Sweep, Trial, load
else:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name == "optuna":
            return import_module(".optuna", __name__)
        if name in __all__:
            return getattr(import_module("._run" if name == "run" else "._sweep", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "optuna"]


__all__ = [
    "BadInputError",
    "Best",
    "BlocktuneError",
    "Step",
    "Sweep",
    "SweepFailedError",
    "Trial",
    "TrialStopped",
    "choice",
    "flag",
    "integer",
    "load",
    "params",
    "real",
    "report",
    "run",
]
