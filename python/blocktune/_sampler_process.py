"""The engine's process behind an Optuna sampler."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import weakref
from typing import Any

from ._errors import BadInputError, BlocktuneError
from ._launcher import launcher


class SamplerProcess:
    """Answers one request at a time. It ends when it is closed or collected, and when Python ends in any way."""

    def __init__(self) -> None:
        self._owner = os.getpid()
        # In a session of its own, it outlives a Ctrl-C that only interrupts `optimize`.
        self._process = subprocess.Popen(
            [launcher(), "optuna-sampler"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,
        )
        self.close = weakref.finalize(self, _end, self._process, self._owner)

    def is_usable(self) -> bool:
        """False once it has ended, and in a forked copy of the process that started it."""
        return self._owner == os.getpid() and self._process.poll() is None

    def call(self, request: dict[str, Any]) -> dict[str, float]:
        assert self._process.stdin and self._process.stdout
        try:
            print(json.dumps(request), file=self._process.stdin, flush=True)
            answer = json.loads(self._process.stdout.readline())
        except (BrokenPipeError, json.JSONDecodeError):
            raise BlocktuneError("the sampler's engine has ended. Its own message is on standard error.") from None
        if "error" in answer:
            raise BadInputError(answer["error"])
        values: dict[str, float] = answer["values"]
        return values


def _end(process: subprocess.Popen[str], owner: int) -> None:
    if owner == os.getpid():
        with contextlib.suppress(BrokenPipeError), process:
            process.kill()  # It keeps no state that the study does not have.
