"""The kinds of numpy array that pass between packages."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Dates = NDArray[np.datetime64]

Rows = Integers
"""Positions in a table, counted from 0. Users see `Table.row_numbers` instead."""

PIECE_ROWS = 1 << 16
"""Work on this many rows stays in the processor's cache, numpy's 64-bit copy of their indices included."""


def slices(count: int, size: int = PIECE_ROWS) -> Iterator[slice]:
    """Slices of `size` that cover `count` places. The last may be shorter."""
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def running_count(mask: Mask) -> Integers:
    """Casts first: a `cumsum` that has to cast is several times slower, and holds up the window."""
    return mask.astype(np.int32).cumsum(dtype=np.int32)


def among(rows: Rows, in_order: Rows) -> Mask:
    """Like `np.isin`, without its cost of sorting what is sorted already."""
    return np.asarray(in_order.searchsorted(rows, "right") > in_order.searchsorted(rows))


def gathered(
    values: NDArray[Any], rows: Rows, missing: float, out: NDArray[Any] | None = None
) -> NDArray[Any]:
    """`values[rows]`, with `missing` where a row is −1."""
    found = np.empty(len(rows), values.dtype) if out is None else out
    for piece in slices(len(rows)):
        own, into = rows[piece], found[piece]
        values.take(own, out=into, mode="wrap")
        if own.min() < 0:
            into[own < 0] = missing
    return found


def first_rows_of(codes: Integers, count: int) -> Rows:
    """For each code below `count`, the first row that has it, or −1. Rows whose code is −1 are ignored."""
    firsts = np.full(count + 1, -1, np.int32)
    for piece in reversed([*slices(len(codes))]):  # From the end, since the last write to a place stands.
        backwards = codes[piece][::-1].astype(np.intp)
        firsts[backwards] = np.arange(piece.stop - 1, piece.start - 1, -1, dtype=np.int32)
    return firsts[:count]


def distinct(*arrays: NDArray[Any]) -> NDArray[Any]:
    """The values that any of the arrays has, each once and in rising order.

    Plain `np.unique`, and so `np.union1d` and its kin, hash: on millions of values, 100 times slower.
    """
    return np.unique(np.concatenate(arrays, axis=None), return_counts=True)[0]


def first_seen_codes(values: Integers) -> tuple[Integers, Rows]:
    """A code from 0 for each value, in order of first appearance; and where each code first appears.

    Takes memory for every whole number from the lowest value to the highest.
    """
    lowest = values.min()
    offsets = np.subtract(values, lowest, dtype=np.int32, casting="unsafe") if lowest else values
    firsts = first_rows_of(offsets, int(offsets.max()) + 1)
    if (firsts[1:] > firsts[:-1]).all():
        return offsets.astype(np.int32, copy=False), firsts
    codes, firsts = np.empty_like(firsts), np.sort(firsts[firsts >= 0])
    codes[offsets[firsts]] = np.arange(len(firsts), dtype=np.int32)
    return gathered(codes, offsets, -1), firsts
