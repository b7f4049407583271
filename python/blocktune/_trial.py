"""What a trial uses: its parameters, and the tagged lines of JSON that the engine reads from its output."""

from __future__ import annotations

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any, SupportsFloat


def in_trial() -> bool:
    return "BLOCKTUNE_PARAMS" in os.environ


def params() -> dict[str, Any]:
    """This trial's active parameters, constants and derived values. Empty outside a trial."""
    values: dict[str, Any] = json.loads(os.environ.get("BLOCKTUNE_PARAMS", "{}"))
    return values


def report(step: SupportsFloat | None = None, **metrics: SupportsFloat) -> None:
    """Gives the metrics' values at a step, for the curve and for pruning. Does nothing outside a trial.

    Raises TypeError if a value is not a number.
    """
    if not in_trial():
        return
    if not metrics:
        raise TypeError("blocktune.report got no metric. Name one, as in blocktune.report(step=3, loss=0.31)")
    send("report", json.dumps(numbers(metrics if step is None else {"step": step, **metrics}, "blocktune.report got")))


def send(tag: str, text: str) -> None:
    """Writes past sys.stdout, which the trial may have redirected."""
    with open(1, "wb", closefd=False) as output:
        output.write(f"blocktune.{tag} {text}\n".encode(errors="backslashreplace"))


def numbers(values: Mapping[Any, object], source: str) -> dict[str, float]:
    for name in values:
        if not isinstance(name, str):
            raise TypeError(f"{source} a dict with the key {name!r}. A metric's name must be text")
    return {name: number(value, f"{source}, as {name!r},") for name, value in values.items()}


def number(value: Any, source: str) -> float:
    """Takes whatever holds one number, as the scalars of NumPy and PyTorch do. `source` starts the error's sentence."""
    try:
        plain = value.item() if hasattr(value, "item") else value
        if not isinstance(plain, bool) and hasattr(plain, "__float__"):
            return plain if isinstance(plain, int) else float(plain)
    except (TypeError, ValueError, RuntimeError):
        pass  # NumPy and PyTorch each have an error of their own for several numbers.
    raise TypeError(f"{source} {value!r:.80} of type {type(value).__name__}, which is not one number")
