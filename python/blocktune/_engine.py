"""Runs the engine's commands."""

from __future__ import annotations

import ctypes
import os
import re
import selectors
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from ._errors import BadInputError, BlocktuneError
from ._launcher import launcher

BAD_INPUT = 2
STOPPED_EARLY = 75

_ERROR_PREFIX = "blocktune: "
_PR_SET_PDEATHSIG = 1
_MPI_VARIABLE = re.compile(r"(OMPI|MPI|PMI|PMIX|MV2|MVP|PALS|SLURM)_")


@dataclass(frozen=True)
class Exit:
    """How a command ended. `error` is the engine's own message, or empty."""

    status: int
    error: str


def query(*arguments: str) -> str:
    """The output of a command that reads a sweep."""
    # Under an MPI launcher, the engine would answer on rank 0 alone.
    env = {name: value for name, value in os.environ.items() if not _MPI_VARIABLE.match(name)}
    done = subprocess.run(
        [launcher(), *arguments], stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", env=env
    )
    if done.returncode != 0:
        error = done.stderr.strip().removeprefix(_ERROR_PREFIX)
        raise BadInputError(error) if done.returncode == BAD_INPUT else BlocktuneError(error)
    return done.stdout


def run_in_foreground(arguments: Sequence[str], variables: Mapping[str, str]) -> Exit:
    """Shows the command's output as it comes. On any exception, such as Ctrl-C, it first stops the command in order."""
    prctl = ctypes.CDLL(None).prctl
    sys.stdout.flush()
    with subprocess.Popen(
        [launcher(), *arguments],
        stdin=subprocess.DEVNULL,
        # The engine draws a progress bar if it has the terminal itself. A notebook shows only what sys.stdout gets.
        stdout=None if sys.stdout is sys.__stdout__ else subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, **variables},
        close_fds=False,  # mpiexec gives each rank a descriptor.
        preexec_fn=lambda: prctl(
            _PR_SET_PDEATHSIG, signal.SIGTERM
        ),  # A killed kernel must not leave its sweep running.
    ) as process:
        relay = _OutputRelay(process)
        try:
            with _passing_on_usr1(process):
                relay.copy_to_end()
        except BaseException:
            process.terminate()
            relay.copy_to_end()
            process.wait()
            raise
    return Exit(process.returncode, "".join(relay.error).strip().removeprefix(_ERROR_PREFIX))


@contextmanager
def _passing_on_usr1(process: subprocess.Popen[bytes]) -> Iterator[None]:
    """A batch system warns of its time limit with SIGUSR1, which would kill Python. The engine finishes its trials."""
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGUSR1) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGUSR1, lambda number, frame: process.send_signal(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGUSR1, signal.SIG_DFL)


class _OutputRelay:
    """Copies whole lines to sys.stdout and sys.stderr, but keeps the engine's error for the exception that has it."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self.error: list[str] = []
        self._stderr = process.stderr
        self._pipes = selectors.PollSelector()
        for pipe in filter(None, [process.stdout, process.stderr]):
            self._pipes.register(pipe, selectors.EVENT_READ, bytearray())

    def copy_to_end(self) -> None:
        while self._pipes.get_map():
            for key, _ in self._pipes.select():
                unread: bytearray = key.data
                chunk = os.read(key.fd, 1 << 16)
                unread += chunk
                if not chunk:
                    self._pipes.unregister(key.fileobj)
                end = unread.rfind(b"\n") + 1 if chunk else len(unread)
                text = unread[:end].decode(errors="replace")
                del unread[:end]
                if key.fileobj is self._stderr:
                    self._copy_errors(text)
                else:
                    print(text, end="", flush=True)

    def _copy_errors(self, text: str) -> None:
        for line in text.splitlines(keepends=True):
            if line.startswith(_ERROR_PREFIX):
                self.error.append(line)
            else:
                print(line, end="", file=sys.stderr, flush=True)
