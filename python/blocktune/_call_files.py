"""Writes what a function's trials need of the call beside the sweep, where `blocktune resume` finds it too."""

from __future__ import annotations

import json
import os
import re
import sys
import tempfile
from pathlib import Path

from ._engine import query
from ._errors import BadInputError
from ._function_load import CALL
from ._function_target import Target

_MODULE = '''\
"""Written by blocktune.run. The engine counts a change to this file, or to a local module below, as an edit."""

DIGEST = "{digest}"

if False:
    pass
{imports}'''


def folder_of(directory: Path) -> Path:
    return directory.with_name(directory.name + ".function")


def save(target: Target, directory: Path) -> tuple[str, dict[str, str]]:
    """Returns the value of `objective.function`, and the variable for `objective.env` that leads to the files."""
    folder = folder_of(directory)
    module = folder / "call.py"
    names = sorted(name for name in target.modules if all(part.isidentifier() for part in name.split(".")))
    text = _MODULE.format(digest=target.digest, imports="".join(f"    import {name}\n" for name in names))
    if not (module.is_file() and module.read_text(encoding="utf-8") == text) and _is_running(directory):
        raise BadInputError(
            f"the sweep in {directory} is running with another function, or other values. Stop it first, or give"
            " another `out`."
        )
    call = {"python": sys.executable, "path": [os.path.abspath(each) for each in sys.path], "argv": sys.argv}
    folder.mkdir(exist_ok=True)
    _replace(folder / "call.pickle", target.pickled)
    _replace(folder / "call.json", json.dumps({**call, "is_copy": target.name is None}).encode())
    _replace(module, text.encode())
    # In `env`, $NAME would be a variable, and {name} a placeholder.
    literal = re.sub(r"\{[A-Za-z_][\w.-]*}", r"{\g<0>}", os.path.relpath(module).replace("$", "$$"))
    return target.name or f"{os.path.relpath(module)}:copy", {CALL: literal}


def _is_running(directory: Path) -> bool:
    held = (directory / "coordinator.lease").exists()
    return held and json.loads(query("status", str(directory), "--json"))["state"] == "running"


def _replace(path: Path, contents: bytes) -> None:
    """A running trial never reads half a file. Only the owner can read it, since it may hold secrets."""
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(contents)
    os.replace(file.name, path)
