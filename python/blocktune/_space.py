"""Spells the entries of a space. Each is the dict that a sweep file has, and the engine checks it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection


def real(low: float, high: float, **keys: object) -> dict[str, object]:
    """A real number, with both ends included. The keys are `log`, `step`, `default` and `when`."""
    return {"type": "real", "low": low, "high": high, **keys}


def integer(low: int, high: int, **keys: object) -> dict[str, object]:
    """A whole number, with both ends included. The keys are `log`, `step`, `default` and `when`."""
    return {"type": "int", "low": low, "high": high, **keys}


def choice(values: Collection[object], **keys: object) -> dict[str, object]:
    """One of some texts, numbers, booleans, lists or None. The keys are `ordered`, `default` and `when`."""
    return {"type": "choice", "values": values, **keys}


def flag(**keys: object) -> dict[str, object]:
    """True or False. A command gets `--name`, or nothing. The keys are `on`, `off`, `default` and `when`."""
    return {"type": "flag", **keys}
