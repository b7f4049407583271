"""Adds the engine to the wheel. Hatchling calls this, for scripts/wheel and for `pip install` from the source."""

from __future__ import annotations

import platform
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class EngineHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if platform.system() != "Linux":
            raise OSError(f"Blocktune runs only on Linux, and this is {platform.system()}.")
        if version == "editable":
            subprocess.run([Path(self.root, "scripts/setup")], check=True)
            return  # The package then uses the checkout's own engine.
        self._engine = tempfile.TemporaryDirectory()
        subprocess.run([Path(self.root, "scripts/wheel-engine"), self._engine.name], check=True)
        build_data["force_include"][self._engine.name] = "blocktune/engine"
        build_data["pure_python"] = False
        # This tag promises only the machine that built it. scripts/wheel checks and gives a wider one.
        build_data["tag"] = f"py3-none-linux_{platform.machine()}"
