"""Turns the SIGTERM that stops a trial into an exception, so that the function unwinds."""

from __future__ import annotations

import os
import signal

from ._errors import TrialStopped


class StopSignal:
    """The engine counts on this: a process that has had SIGTERM never gives a result.

    That holds if the function catches TrialStopped, or installs a handler of its own, as Lightning does. Python writes
    each signal's number to the wakeup descriptor, whichever handler it then calls.
    """

    EXIT_STATUS = 128 + signal.SIGTERM

    def __init__(self) -> None:
        self._received = False
        self._signals, self._wakeup = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)

    def catch(self) -> None:
        signal.set_wakeup_fd(self._wakeup, warn_on_full_buffer=False)
        signal.signal(signal.SIGTERM, self._handle)
        # A pool ends its forked workers with SIGTERM, which must not stop the trial, even right after the fork.
        os.register_at_fork(before=_block, after_in_parent=_unblock, after_in_child=self._leave_to_child)

    def check(self) -> None:
        """Raises TrialStopped if the signal has come."""
        try:
            pending = os.read(self._signals, 1 << 16)
        except BlockingIOError:
            pending = b""
        if self._received or signal.SIGTERM in pending:
            raise TrialStopped

    def release(self) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def _handle(self, number: int, frame: object) -> None:
        """Raises only once, so that a second signal does not cut a `finally` short."""
        if not self._received:
            self._received = True
            raise TrialStopped

    def _leave_to_child(self) -> None:
        signal.set_wakeup_fd(-1)
        if signal.getsignal(signal.SIGTERM) == self._handle:
            self.release()
        _unblock()


def _block() -> None:
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])


def _unblock() -> None:
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
