"""One trial of a function: imports it, calls it, and prints what it returns."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Mapping
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location

from ._errors import TrialStopped
from ._stop_signal import StopSignal
from ._trial import number, numbers, params, send

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any, NoReturn

CALLER = "BLOCKTUNE_PYTHON_CALLER"
"""The variable in which blocktune.run passes on its sys.path and sys.argv, as `multiprocessing` does."""


def main(folder: str, target: str) -> None:
    stop = StopSignal()
    try:
        stop.catch()
        stage = f"{target} could not be loaded:"
        try:
            function = _load(folder, target)
            stage = "the function raised"
            result = _call(function, params())
        except (Exception, SystemExit) as error:
            stop.check()
            _fail(stage, error)
        stop.check()
        try:
            text = json.dumps(_result(result))
        except TypeError as error:
            send("failed", f"{error}. Return a number, or a dict of numbers")
            sys.exit(1)
        send("returned", text)
        stop.release()
    except TrialStopped:
        sys.exit(StopSignal.EXIT_STATUS)


def _load(folder: str, target: str) -> Callable[..., object]:
    source, _, name = target.rpartition(":")
    caller = json.loads(os.environ.get(CALLER, "{}"))
    sys.path[:] = caller.get("path", [folder, *sys.path])
    sys.argv[:] = caller.get("argv", [source])
    in_file = source.endswith(".py")
    found: Any = _import_file(os.path.join(folder, os.path.expanduser(source))) if in_file else import_module(source)
    for part in name.split("."):
        found = getattr(found, part)
    if not callable(found):
        raise TypeError(f"{name} is of type {type(found).__name__}, and cannot be called")
    function: Callable[..., object] = found
    return function


def _import_file(path: str) -> ModuleType:
    """The module has the file's name, by which `pickle` and the processes that the function starts can find it."""
    path = os.path.normpath(path)
    sys.path.insert(0, os.path.dirname(path))
    name = os.path.basename(path).removesuffix(".py")
    spec = spec_from_file_location(name, path)
    assert spec and spec.loader
    module = module_from_spec(spec)
    sys.modules.setdefault(name, module)
    spec.loader.exec_module(module)
    return module


def _call(function: Callable[..., object], values: dict[str, Any]) -> object:
    """A function gets one dict if it needs exactly one argument, and that is not named after a parameter."""
    from inspect import Parameter, signature

    arguments = list(signature(function).parameters.values())
    positional = [each for each in arguments if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)]
    needed = [each for each in positional if each.default is Parameter.empty]
    if len(needed) == 1 and not any(each.name in values for each in arguments if each.kind != each.VAR_KEYWORD):
        return function(values)
    return function(**values)


def _result(result: object) -> float | dict[str, float] | None:
    if isinstance(result, Mapping):
        return numbers(result, "the function returned")
    return None if result is None else number(result, "the function returned")


def _fail(stage: str, error: BaseException) -> NoReturn:
    import traceback

    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith((__file__, "<frozen importlib")):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames, file=sys.__stderr__)
    first_line = str(error).strip().partition("\n")[0]
    send("failed", f"{stage} {type(error).__name__}{first_line and ': '}{first_line}")
    sys.exit(1)
