"""Decides how a trial's process gets a function as it is at the call: by an import, or as a copy."""

from __future__ import annotations

import contextlib
import os
import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType, ModuleType

from ._digest import digest
from ._errors import BadInputError
from ._script import Script

NO_GUARD = (
    "blocktune.run would start sweeps without end, since each trial imports the function's file. In that file, put the"
    ' call under `if __name__ == "__main__":`'
)

_NOT_PICKLED = (TypeError, ValueError, RuntimeError, AttributeError, pickle.PicklingError)


@dataclass(frozen=True)
class Target:
    """What a trial needs in order to call a function.

    `name` is the value of `objective.function`, or None for a copy. `pickled` is that copy, or the globals to set after
    the import. `digest` changes with whatever the function depends on that is in no file.
    """

    name: str | None
    pickled: bytes = b""
    digest: str = ""
    modules: frozenset[str] = frozenset()


def target_of(function: Callable[..., object]) -> Target:
    """Raises BadInputError if the function can be neither imported nor copied."""
    module = sys.modules.get(getattr(function, "__module__", ""))
    name = getattr(function, "__qualname__", type(function).__name__)
    file = getattr(module, "__file__", None) or ""
    if not (module and getattr(module, name, None) is function and file.endswith(".py") and os.path.isfile(file)):
        return _copy(function, name, "it is not defined at the top level of a .py file")
    script = Script(module, name)
    if script.calls_on_import():
        raise BadInputError(NO_GUARD)
    values = {}
    if module.__name__ == "__main__":
        values = {each: getattr(module, each) for each in script.globals_set_by_guard()}
        lost = sorted(each for each, value in values.items() if not _can_be_sent(value))
        if lost:
            return _copy(function, name, f"only the script's __main__ block sets {', '.join(lost)}")
        # What cannot be pickled, such as a lock or an open file, is better made anew by the import.
        seen = {each: getattr(module, each) for each in script.globals_seen_by_guard()}
        values |= {each: value for each, value in seen.items() if _can_be_sent(value)}
    # Its file's own name would not do for a module whose imports are relative.
    source = module.__spec__.name if module.__spec__ and module.__spec__.parent else os.path.relpath(file)
    arguments = sys.argv[1:] if script.reads_arguments() else []
    return Target(
        f"{source}:{name}",
        pickle.dumps(values) if values else b"",
        digest(arguments, *((each, script.used_part(each)) for each in values)),
    )


def _can_be_sent(value: object) -> bool:
    """Pickle sends a function or a class by its name alone, and the import may not define it."""
    if not isinstance(value, (type, FunctionType, ModuleType)):
        with contextlib.suppress(*_NOT_PICKLED):
            return bool(pickle.dumps(value))
    return False


def _copy(function: Callable[..., object], name: str, reason: str) -> Target:
    problem = f"a trial is a process of its own, and cannot import {name}, since {reason}."
    try:
        from ._function_pickle import FunctionCopy
    except ModuleNotFoundError:
        raise BadInputError(f"{problem} Change that, or let Blocktune send a copy: pip install cloudpickle") from None
    try:
        copy = FunctionCopy(function)
    except _NOT_PICKLED as error:
        raise BadInputError(
            f"{problem} It cannot be copied either: {error}. Create that inside the function."
        ) from error
    return Target(None, copy.pickled, digest(*copy.code_and_values), frozenset(copy.modules))
