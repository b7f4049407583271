"""Writes Python's values as a sweep file. What they mean is for the engine to check."""

from __future__ import annotations

import datetime
import math
import os
from collections.abc import Mapping, Sequence

from ._errors import BadInputError


def to_plain(keys: Mapping[str, object]) -> dict[str, object]:
    """The keys with values that JSON has. Raises BadInputError, with the key, for one that a sweep file cannot hold."""
    space = keys.get("space")
    if isinstance(space, Mapping):
        keys = {**keys, "space": {name: _entry(name, entry) for name, entry in space.items()}}
    return {key: _plain(value, key) for key, value in keys.items()}


def _entry(name: str, entry: object) -> object:
    if isinstance(entry, tuple):
        is_pair = len(entry) == 2 and all(type(end) in (int, float) for end in entry)
        ranges = f"blocktune.real{entry} or blocktune.integer{entry} for a range, " if is_pair else ""
        raise BadInputError(
            f"space.{name}: a tuple can mean several things. Write {ranges}{list(entry)} for a choice, or"
            f" {{'value': {list(entry)}}} for a constant."
        )
    return {"value": None} if entry is None else entry


def _plain(value: object, key: str) -> object:
    if hasattr(value, "tolist"):  # The scalars and arrays of NumPy and PyTorch.
        value = value.tolist()
    if value is None or isinstance(value, (str, int)) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    if isinstance(value, Mapping):
        return {_name(name, key): _plain(item, f"{key}.{name}") for name, item in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, (bytes, bytearray)):
        return [_plain(item, key) for item in value]
    raise BadInputError(
        f"{key}: {value!r:.80} cannot be a setting. Give a text, a finite number, a boolean, None, or a list or a dict"
        " of those. To choose among objects, choose among their names, and look the name up in the function."
    )


def _name(name: object, key: str) -> object:
    if name is None or isinstance(name, (str, int)):
        return name
    raise BadInputError(f"{key}: the name {name!r:.80} is not text.")
