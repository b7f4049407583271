"""One trial of a function: imports it, calls it, and prints what it returns."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Mapping

from ._errors import TrialStopped
from ._function_load import load
from ._stop_signal import StopSignal
from ._trial import number, numbers, params, send

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn


def main(folder: str, target: str) -> None:
    stop = StopSignal()
    try:
        stop.catch()
        stage = f"{target} could not be loaded:"
        try:
            function = load(folder, target)
            values = params()
            whole = _takes_one_dict(function, values)
            stage = (
                f"the function, which got all of {', '.join(values)} as one dict, raised"
                if whole
                else "the function raised"
            )
            result = function(values) if whole else function(**values)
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


def _takes_one_dict(function: Callable[..., object], values: dict[str, Any]) -> bool:
    """A function gets one dict if it needs exactly one argument, and that is not named after a parameter."""
    code = getattr(function, "__code__", None)
    if code and not values.keys().isdisjoint(code.co_varnames[: code.co_argcount]):
        return False  # The usual case is spared the import of inspect, which takes half as long as Python's own start.
    from inspect import Parameter, signature

    arguments = list(signature(function).parameters.values())
    positional = [each for each in arguments if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)]
    needed = [each for each in positional if each.default is Parameter.empty]
    return len(needed) == 1 and not any(each.name in values for each in arguments if each.kind != each.VAR_KEYWORD)


def _result(result: object) -> float | dict[str, float] | None:
    if isinstance(result, Mapping):
        return numbers(result, "the function returned")
    return None if result is None else number(result, "the function returned")


def _fail(stage: str, error: BaseException) -> NoReturn:
    import traceback

    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith(
        (os.path.dirname(__file__) + os.sep, "<frozen importlib")
    ):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames, file=sys.__stderr__)
    first_line = str(error).strip().partition("\n")[0]
    send("failed", f"{stage} {type(error).__name__}{first_line and ': '}{first_line}")
    sys.exit(1)
