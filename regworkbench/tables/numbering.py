"""The numbers that a spreadsheet shows for a table's rows, and which rows stand for a whole column."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from regworkbench.arrays import Integers, Rows, distinct

_SAMPLE_HEAD = 16


@dataclass(frozen=True, eq=False)
class Numbering:
    """Rising row numbers, kept as runs of consecutive ones."""

    count: int
    starts: Rows
    firsts: Integers
    """The number of the row at each start."""

    @staticmethod
    def counting_from(first: int, count: int) -> "Numbering":
        return Numbering(count, np.zeros(1, np.int64), np.array([first]))

    @staticmethod
    def of(numbers: Integers) -> "Numbering":
        if not len(numbers):
            return Numbering.counting_from(1, 0)
        starts = np.flatnonzero(np.diff(numbers, prepend=-1) != 1)
        return Numbering(len(numbers), starts, numbers[starts].astype(np.int64))

    @staticmethod
    def skipping(first: int, count: int, left_out: Integers) -> "Numbering":
        """`count` numbers from `first` on, without the sorted numbers `left_out`."""
        starts = np.concatenate([[0], left_out - first - np.arange(len(left_out))])
        firsts = np.concatenate([[first], left_out + 1])
        is_last_of_gap = np.diff(starts, append=starts[-1] + 1) > 0
        kept = is_last_of_gap & (starts < max(count, 1))
        return Numbering(count, starts[kept], firsts[kept])

    def numbers(self, rows: Rows) -> Integers:
        shifts = self.firsts - self.starts
        run = 0 if len(shifts) == 1 else np.searchsorted(self.starts, rows, "right") - 1
        return np.asarray(rows + shifts[run])

    def rows(self, numbers: Integers) -> Rows:
        """The position of each number, or -1."""
        run = np.maximum(np.searchsorted(self.firsts, numbers, "right") - 1, 0)
        rows = numbers - self.firsts[run] + self.starts[run]
        ends = np.append(self.starts[1:], self.count)
        return np.where((rows >= 0) & (rows < ends[run]), rows, -1)


def sample_rows(row_count: int, column_count: int) -> Rows:
    """The first rows, and one row from each of many equal stretches of the table.

    Its place in the stretch is scrambled, so that no repeating pattern of rows can hide from the sample.

    Rows sampled from a longer table are, as far as they go, among those sampled from its beginning.
    So a reader can collect the sample before it knows how long the file is.
    """
    most = 150 if column_count < 200 else 48
    halvings = (max(0, row_count - 1) // most).bit_length()
    rows = _sampled(most, halvings)
    return rows[rows < row_count]


@lru_cache
def _sampled(stretches: int, halvings: int) -> Rows:
    """The first rows, and one from each of so many stretches, which are 2 ** `halvings` rows long."""
    rows = np.arange(stretches)
    for level in range(halvings, 0, -1):
        rows = 2 * rows + _coin_tosses(rows * 64 + level)
    return distinct(np.arange(_SAMPLE_HEAD), rows)


def _coin_tosses(keys: Integers) -> Integers:
    """0 or 1 for each key, the same on every run. The constants are those of the SplitMix64 hash."""
    mixed = keys.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(factor)
    return (mixed >> np.uint64(63)).astype(np.int64)
