"""Gets the function in a trial's process, as it was at the call of blocktune.run."""

from __future__ import annotations

import json
import os
import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

CALL = "BLOCKTUNE_CALL"
"""The variable that names the call.py of blocktune.run. Beside that file are call.json and call.pickle."""


def load(folder: str, target: str) -> Callable[..., object]:
    source, _, name = target.rpartition(":")
    files = os.path.join(folder, os.environ.get(CALL, "")).removesuffix(".py")
    call: dict[str, Any] = {}
    if CALL in os.environ:
        with open(files + ".json", "rb") as file:
            call = json.load(file)
    # The caller's path would give another Python the wrong libraries.
    sys.path[:] = call["path"] if call.get("python") == sys.executable else [folder, *sys.path]
    sys.argv[:] = call.get("argv", [source])
    found: Any
    if call.get("is_copy"):
        found = _load_copy(files + ".pickle")
    else:
        in_file = source.endswith(".py")
        found = _import_file(os.path.join(folder, os.path.expanduser(source))) if in_file else import_module(source)
        if call and os.path.getsize(files + ".pickle"):
            _set_globals(found, files + ".pickle")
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


def _set_globals(script: ModuleType, path: str) -> None:
    import pickle

    class ScriptUnpickler(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            return super().find_class(script.__name__ if module == "__main__" else module, name)

    with open(path, "rb") as file:
        vars(script).update(ScriptUnpickler(file).load())


def _load_copy(path: str) -> object:
    import linecache
    import pickle

    with open(path, "rb") as file:
        unpickler = pickle.Unpickler(file)
        function = unpickler.load()
        # torch.save and the like look a class up by its module and its name.
        vars(sys.modules["__main__"]).update({each.__name__: each for each in unpickler.load()})
        # A notebook's cells are in no file, and a traceback needs their lines.
        for name, lines in pickle.load(file).items():
            linecache.cache[name] = (len("".join(lines)), None, lines, name)
    return function
