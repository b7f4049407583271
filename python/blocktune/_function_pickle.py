"""Copies a function that no trial can import, such as one from a notebook, with the globals that it uses."""

from __future__ import annotations

import io
import linecache
import pickle
import types
from collections.abc import Callable
from typing import Any

import cloudpickle


class FunctionCopy(cloudpickle.Pickler):  # type: ignore[misc]
    """`pickled` holds the function, what was copied from `__main__`, and the lines of their source, in turn."""

    def __init__(self, function: Callable[..., object]) -> None:
        file = io.BytesIO()
        super().__init__(file)
        self.modules: set[str] = set()
        self.code_and_values: list[object] = [function]
        self._sources: set[str] = set()
        self._from_main: list[object] = []
        self.dump(function)
        self.dump(list(self._from_main))
        pickle.dump({name: linecache.getlines(name) for name in self._sources}, file)
        self.pickled = file.getvalue()

    def reducer_override(self, value: Any) -> Any:
        reduced = super().reducer_override(value)
        if isinstance(value, types.CodeType):
            self._sources.add(value.co_filename)
            self.code_and_values.append(value)
        elif isinstance(value, types.ModuleType):
            self.modules.add(value.__name__)
        elif isinstance(value, (type, types.FunctionType)) and reduced is NotImplemented:
            self.modules.add(str(value.__module__))
        elif isinstance(value, (type, types.FunctionType)):
            # The third item is the state: a function's globals, closure and defaults, or a class's attributes.
            self.code_and_values.append(reduced[2:3])
            if value.__module__ == "__main__" and value.__qualname__.isidentifier():
                self._from_main.append(value)
        return reduced
