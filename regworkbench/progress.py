"""How long work tells its caller how far it is, and learns that it should stop."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Takes the share done, from 0 to 1. Raises `Cancelled` once the result is no longer wanted."""


class Cancelled(Exception):
    """The work's result is no longer wanted."""


def no_progress(_share: float) -> None:
    """For callers that neither show progress nor cancel."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """The handle for one stage, which covers `start` to `end` of the whole."""
    return lambda share: progress(start + share * (end - start))
