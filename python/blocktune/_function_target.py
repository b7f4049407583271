"""Says where a trial's process finds a function: the value of `objective.function`."""

from __future__ import annotations

import ast
import os
import sys
from collections.abc import Callable
from pathlib import Path

from ._errors import BadInputError


def target_of(function: Callable[..., object], folder: Path) -> str:
    """A function that cannot be imported is pickled into `folder`. Raises BadInputError if that fails too."""
    imported = _import_target(function)
    if imported:
        return imported
    try:
        from ._function_pickle import save
    except ModuleNotFoundError as missing:
        raise BadInputError(
            f"a trial is a process of its own, and cannot import {function!r:.80}, since that is not defined at the top"
            " level of a .py file. Move it there, or let Blocktune send a copy: pip install 'blocktune[notebook]'"
            f" ({missing})."
        ) from None
    return f"{os.path.relpath(save(function, folder))}:objective"


def _import_target(function: Callable[..., object]) -> str | None:
    module = sys.modules.get(getattr(function, "__module__", ""))
    name = getattr(function, "__qualname__", "")
    file = getattr(module, "__file__", None) or ""
    if not module or getattr(module, name, None) is not function or not file.endswith(".py"):
        return None
    if not os.path.isfile(file) or (module.__name__ == "__main__" and not _is_top_level(name, file)):
        return None
    # Its file's own name would not do for a module whose imports are relative.
    if module.__spec__ and module.__spec__.parent:
        return f"{module.__spec__.name}:{name}"
    return f"{os.path.relpath(file)}:{name}"


def _is_top_level(name: str, script: str) -> bool:
    """A definition under the script's `__main__` guard does not run when a trial imports the script."""
    tree = ast.parse(Path(script).read_bytes())
    definitions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef) and node.name == name]
    return len(definitions) == 1 and definitions[0] in tree.body
