"""The package's exceptions."""


class BlocktuneError(Exception):
    """The base of Blocktune's errors."""


class BadInputError(BlocktuneError, ValueError):
    """A mistake in a space, a setting, an objective or a path. No trial has run because of this call."""


class SweepFailedError(BlocktuneError):
    """The sweep stopped because something must be fixed, as when every trial fails. Finished trials are kept."""


class TrialStopped(BaseException):
    """Raised inside a function whose trial is pruned, passes its timeout or is interrupted.

    Like KeyboardInterrupt, it is no Exception, so `except Exception` lets it pass.
    """
