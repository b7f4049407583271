"""Says where a trial's process finds a function: the value of `objective.function`."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from pathlib import Path

from ._errors import BadInputError
from ._main_script import MainScript

NO_GUARD = (
    "blocktune.run would start sweeps without end, since each trial imports the function's file. In that file, put the"
    ' call under `if __name__ == "__main__":`'
)


def target_of(function: Callable[..., object], folder: Path) -> str:
    """A function that cannot be imported is pickled into `folder`. Raises BadInputError if that fails too."""
    module = sys.modules.get(getattr(function, "__module__", ""))
    name = getattr(function, "__qualname__", type(function).__name__)
    file = getattr(module, "__file__", None) or ""
    if not (module and getattr(module, name, None) is function and file.endswith(".py") and os.path.isfile(file)):
        return _pickled(function, name, folder, "it is not defined at the top level of a .py file")
    if module.__name__ == "__main__":
        script = MainScript(file)
        if script.calls_on_import():
            raise BadInputError(NO_GUARD)
        lost = script.globals_lost_on_import(name)
        if lost:
            return _pickled(function, name, folder, f"only the script's __main__ block sets {', '.join(lost)}")
    # Its file's own name would not do for a module whose imports are relative.
    if module.__spec__ and module.__spec__.parent:
        return f"{module.__spec__.name}:{name}"
    return f"{os.path.relpath(file)}:{name}"


def _pickled(function: Callable[..., object], name: str, folder: Path, reason: str) -> str:
    problem = f"a trial is a process of its own, and cannot import {name}, since {reason}."
    try:
        from ._function_pickle import save
    except ModuleNotFoundError:
        raise BadInputError(f"{problem} Change that, or let Blocktune send a copy: pip install cloudpickle") from None
    return f"{os.path.relpath(save(function, folder, problem))}:objective"
