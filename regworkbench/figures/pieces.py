"""Passes over every row, a piece at a time and on several cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from typing import TypeVar

import numpy as np

from regworkbench.arrays import Mask, Rows, slices

Piece = TypeVar("Piece")
Result = TypeVar("Result")

SHARED_ROWS = 1 << 17
"""Few enough to stay in the processor's cache, and enough that threads seldom wait for the interpreter."""
_THREADS = min(os.cpu_count() or 1, 4)
_pool = ThreadPoolExecutor(_THREADS, "figures")


def pieces_of(mask: Mask) -> list[slice]:
    return [*slices(len(mask), SHARED_ROWS)]


def chosen(piece: slice, *masks: Mask) -> Rows | slice:
    """The rows of `piece` that every mask holds; a slice, which costs no copy, when that is all of them."""
    held = reduce(np.logical_and, (mask[piece] for mask in masks))
    return piece if held.all() else np.flatnonzero(held) + piece.start


def shared_out(work: Callable[[Sequence[Piece]], Result], pieces: Sequence[Piece]) -> Iterator[Result]:
    """What `work` makes of each thread's share of the pieces. There is at least one share."""
    if len(pieces) < 2:
        return iter([work(pieces)])
    return _pool.map(work, [pieces[thread::_THREADS] for thread in range(_THREADS)])
