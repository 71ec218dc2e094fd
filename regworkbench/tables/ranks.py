"""Numbering the different values of some keys in order, and listing the rows that have each number."""

from collections.abc import Iterable

import numpy as np

from regworkbench.arrays import Integers, Rows, running_count, slices
from regworkbench.tables import arrow

_MOST_SPAN_A_VALUE = 4


def ranks(first: Integers, *others: Integers) -> Integers:
    """For each place, how many different values are smaller. Each further key breaks the ties before it."""
    found = _ranks(first)
    for more in map(_ranks, others):
        found = _ranks(paired(found, more))
    return found


def paired(first: Integers, second: Integers, count: int | None = None) -> Integers:
    """`first * count + second`, in 32 bits where that fits. `count` is above every code of `second`."""
    count = count or int(second.max(initial=0)) + 1
    kind = np.int32 if (int(first.max(initial=0)) + 1) * count < 2**31 else np.int64
    pairs: Integers = np.multiply(first, count, dtype=kind)
    pairs += second
    return pairs


def sorted_by_code(
    parts: Iterable[tuple[Rows, Integers]], size: int, row_count: int, code_count: int
) -> tuple[Rows, Integers]:
    """The `size` rows of `parts` by their codes, and then in the order of the file; and each code's count."""
    # Sorting one number that holds both is several times faster than an argsort.
    row_bits = row_count.bit_length()
    kind = np.int32 if code_count << row_bits < 2**31 else np.int64
    keys: Integers = np.empty(size, kind)
    filled = 0
    for rows, codes in parts:
        some = keys[filled : filled + len(codes)]
        some[:] = codes
        some <<= row_bits
        some |= rows
        filled += len(some)
    if (keys[1:] < keys[:-1]).any():
        keys.sort()
    firsts = keys.searchsorted((np.arange(code_count + 1) << row_bits).astype(kind))
    keys &= (1 << row_bits) - 1
    return keys, firsts[1:] - firsts[:-1]


def _ranks(values: Integers) -> Integers:
    if not len(values):
        return np.zeros(0, np.int32)
    low, high = int(values.min()), int(values.max())
    if high - low < _MOST_SPAN_A_VALUE * len(values):
        return _looked_up(values, low, high)
    if (values[1:] >= values[:-1]).all():
        return running_count(np.append(False, values[1:] != values[:-1]))
    codes, distinct = arrow.encoded(arrow.from_numpy(values.astype(np.int64, copy=False)))
    found = np.empty(len(distinct), np.int32)
    found[arrow.to_numpy(distinct, np.int64).argsort()] = np.arange(len(distinct))
    return found[codes]


def _looked_up(values: Integers, low: int, high: int) -> Integers:
    """By a table with an entry for every whole number from `low` to `high`."""
    occurs = np.zeros(high - low + 1, bool)
    for block in slices(len(values)):
        occurs[np.subtract(values[block], low, dtype=np.intp)] = True
    if not low and occurs.all():
        return values.astype(np.int32, copy=False)
    table, found = running_count(occurs) - 1, np.empty(len(values), np.int32)
    for block in slices(len(values)):
        found[block] = table[np.subtract(values[block], low, dtype=np.intp)]
    return found
