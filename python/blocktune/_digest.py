"""Describes values in the same text in every process, so that a change between two calls counts as an edit.

A pickle's own bytes cannot tell an edit: they hold a kernel's process id, line numbers and random ids.
"""

from __future__ import annotations

import functools
import hashlib
import types
from collections.abc import Mapping
from pathlib import PurePath

_DEEPEST = 24
_UNSTABLE_ATTRIBUTES = ("__firstlineno__", "__slotnames__", "__doc__")


def digest(*values: object) -> str:
    return hashlib.sha256(ascii(sorted(_Description().of(value, 0) for value in values)).encode()).hexdigest()


class _Description:
    def __init__(self) -> None:
        # Each object is described once. It is kept, so that no other gets its id.
        self._seen: dict[int, object] = {}

    def of(self, value: object, depth: int) -> str:
        if value is None or isinstance(value, (str, bytes, int, float, complex, range, PurePath)):
            return repr(value)
        if isinstance(value, (type, types.FunctionType, types.BuiltinFunctionType, types.ModuleType)):
            return f"{getattr(value, '__module__', '')}.{getattr(value, '__qualname__', value.__name__)}"
        if depth > _DEEPEST or id(value) in self._seen:
            return ""
        if isinstance(value, (set, frozenset)):
            return str(sorted(self.of(item, depth + 1) for item in value))
        if isinstance(value, tuple):
            return str([self.of(item, depth + 1) for item in value])
        self._seen[id(value)] = value
        return f"{type(value).__qualname__}({','.join(self.of(part, depth + 1) for part in _parts(value))})"


def _parts(value: object) -> list[object]:
    if isinstance(value, list):
        return value
    if isinstance(value, Mapping):
        pairs = [pair for pair in value.items() if not (isinstance(pair[0], str) and pair[0] in _UNSTABLE_ATTRIBUTES)]
        return [*sorted(pairs, key=lambda pair: _Description().of(pair[0], 0))]
    if isinstance(value, types.CodeType):
        return [value.co_code, value.co_consts, value.co_names, value.co_varnames]
    if isinstance(value, types.CellType):
        return [value.cell_contents]
    if isinstance(value, types.MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if hasattr(type(value), "shape") and isinstance(getattr(value, "shape", None), tuple):
        return _array_parts(value)
    slots = [name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ())]
    if slots or hasattr(value, "__dict__"):
        return [getattr(value, "__dict__", None), *(getattr(value, name, None) for name in slots if name[:2] != "__")]
    return [] if "0x" in repr(value) else [repr(value)]  # Such as a dtype, a device or a Decimal.


def _array_parts(array: object) -> list[object]:
    """An array's numbers are data, or random weights that a new kernel would draw again."""
    shape = tuple(getattr(array, "shape", ()))
    return [shape, str(getattr(array, "dtype", "")), None if shape else repr(array)]
