"""Saves a function that no trial can import, such as one from a notebook, as a pickle and a module that loads it."""

from __future__ import annotations

import argparse
import functools
import hashlib
import linecache
import os
import pickle
import tempfile
import types
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import cloudpickle

from ._errors import BadInputError

_MODULE = '''\
"""Written by blocktune.run. The engine counts a change to this file, or to a local module below, as an edit."""

from blocktune._function_pickle import restore

DIGEST = "{digest}"
objective = restore(__file__)

if False:
    pass
{imports}'''

_DEEPEST_VALUE = 8
_UNSTABLE_ATTRIBUTES = ("__firstlineno__", "__slotnames__", "__doc__")


def save(function: Callable[..., object], folder: Path, problem: str) -> Path:
    """Returns the module's path. Its `objective` is the function. `problem` says why it is not imported."""
    module = folder / "pickled_function.py"
    with _replacing(module.with_suffix(".pickle")) as file:
        pickler = _RecordingPickler(file)
        try:
            pickler.dump(function)
        except (TypeError, ValueError, RuntimeError, AttributeError, pickle.PicklingError) as error:
            raise BadInputError(
                f"{problem} It cannot be copied either: {error}. Create that inside the function."
            ) from error
        pickle.dump({name: linecache.getlines(name) for name in pickler.sources}, file)
    imports = "".join(f"    import {name}\n" for name in sorted(pickler.modules) if _is_module_name(name))
    with _replacing(module) as file:
        file.write(_MODULE.format(digest=pickler.digest(), imports=imports).encode())
    return module


def restore(module: str) -> object:
    with Path(module).with_suffix(".pickle").open("rb") as file:
        function = pickle.load(file)
        # A notebook's cells are in no file, and a traceback needs their lines.
        for name, lines in pickle.load(file).items():
            linecache.cache[name] = (len("".join(lines)), None, lines, name)
    return function


class _RecordingPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Notes the code and the plain values that it copies.

    The pickle's own bytes cannot tell an edit: they hold the kernel's process id, line numbers and random ids.
    """

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self.modules: set[str] = set()
        self.sources: set[str] = set()
        self._parts: set[str] = set()

    def digest(self) -> str:
        return hashlib.sha256(ascii(sorted(self._parts)).encode()).hexdigest()

    def reducer_override(self, value: Any) -> Any:
        reduced = super().reducer_override(value)
        if isinstance(value, types.CodeType):
            self.sources.add(value.co_filename)
            self._parts.add(_describe(value))
        elif isinstance(value, types.ModuleType):
            self.modules.add(value.__name__)
        elif isinstance(value, (type, types.FunctionType)) and reduced is NotImplemented:
            self.modules.add(str(value.__module__))
            self._parts.add(f"{value.__module__}.{value.__qualname__}")
        elif isinstance(value, (type, types.FunctionType)):
            # The third item is the state: a function's globals, closure and defaults, or a class's attributes.
            self._parts.add(_describe(reduced[2:3]))
        elif isinstance(value, functools.partial):
            self._parts.add(_describe([value.args, value.keywords]))
        elif isinstance(value, (argparse.Namespace, types.SimpleNamespace)) or type(value).__module__ == "__main__":
            self._parts.add(_describe(getattr(value, "__dict__", None)))
        return reduced


def _describe(value: object, depth: int = 0) -> str:
    """The same text in every process, for code and plain values. Empty for anything else, which counts as data."""
    if value is None or isinstance(value, (str, bytes, int, float, complex, range, Path)):
        return repr(value)
    if depth > _DEEPEST_VALUE:
        return ""
    if isinstance(value, types.CodeType):
        return _describe([value.co_code, value.co_consts, value.co_names, value.co_varnames])
    if isinstance(value, types.CellType):
        return _describe(value.cell_contents, depth + 1)
    if isinstance(value, dict):
        items = [pair for pair in value.items() if pair[0] not in _UNSTABLE_ATTRIBUTES]
        return ",".join(sorted(_describe(pair, depth + 1) for pair in items))
    if isinstance(value, (list, tuple, set, frozenset)):
        parts = [part for part in (_describe(item, depth + 1) for item in value) if part]
        return f"({','.join(parts if isinstance(value, (list, tuple)) else sorted(parts))})"
    return ""


def _is_module_name(name: str) -> bool:
    return all(part.isidentifier() for part in name.split("."))


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """A running trial never reads half a file. Only the owner can read it, since a function's globals may be secret."""
    path.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
            yield file
        os.replace(file.name, path)
