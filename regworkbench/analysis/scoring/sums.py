"""The sums behind the metrics, taken per block of rows and then merged.

Nothing is ever subtracted from a running sum: taking a 1e15 sentinel out that way loses the other
rows. A changed block is summed afresh, so a result depends only on which rows are kept.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from regworkbench.analysis.scoring.zeros import ORDINARY, TINY, zero_by_its_row
from regworkbench.arrays import Floats, Integers, Mask


class Percentages(NamedTuple):
    """The sums over the rows that have a percentage error."""

    rows: float
    weight: float
    relative_error: float


class Sums(NamedTuple):
    """All but the row counts and `largest_error` are weighted."""

    rows: float = 0
    weight: float = 0
    squared_error: float = 0
    absolute_error: float = 0
    error: float = 0
    absolute_actual: float = 0
    # Tiny actual values are summed apart, since only all the rows together tell whether they are zeros.
    sizeable_rows: float = 0
    sizeable_weight: float = 0
    sizeable_relative_error: float = 0
    tiny_rows: float = 0
    tiny_weight: float = 0
    tiny_relative_error: float = 0
    ordinary_rows: float = 0
    largest_error: float = 0
    # A mean is one of the values plus an offset. That keeps the digits of values near a billion,
    # and makes the spread of equal values exactly zero.
    actual_anchor: float = 0
    actual_offset: float = 0
    predicted_anchor: float = 0
    predicted_offset: float = 0
    # Sums of squares and of products about the means.
    actual_spread: float = 0
    predicted_spread: float = 0
    joint_spread: float = 0

    @property
    def actual_mean(self) -> float:
        return self.actual_anchor + self.actual_offset

    @property
    def predicted_mean(self) -> float:
        return self.predicted_anchor + self.predicted_offset

    @property
    def tiny_is_zero(self) -> bool:
        """Whether most non-zero actual values are of ordinary size, so that a tiny one is rounding."""
        return 2 * self.ordinary_rows > self.sizeable_rows + self.tiny_rows

    @property
    def percentages(self) -> Percentages:
        if self.tiny_is_zero:
            return Percentages(self.sizeable_rows, self.sizeable_weight, self.sizeable_relative_error)
        return Percentages(
            self.sizeable_rows + self.tiny_rows,
            self.sizeable_weight + self.tiny_weight,
            self.sizeable_relative_error + self.tiny_relative_error,
        )


_FIELD = {name: place for place, name in enumerate(Sums._fields)}
_WEIGHTED = [place for name, place in _FIELD.items() if not name.endswith("rows") and name != "largest_error"]


class Runs:
    """Divides `length` values into runs, such as groups, which begin at `starts`. None is empty."""

    def __init__(self, starts: Integers, length: int) -> None:
        self.starts, self._is_one = starts, len(starts) == 1
        self.sizes = np.concatenate([starts[1:], [length]]) - starts

    @classmethod
    def one(cls, length: int) -> "Runs":
        return cls(np.zeros(1, np.intp), length)

    def sum(self, values: Floats) -> Floats:
        """One total for each run."""
        sums: Floats = (
            values.sum(axis=0, keepdims=True) if self._is_one else np.add.reduceat(values, self.starts)
        )
        return sums

    def count(self, where: Mask) -> Integers:
        """How many of each run are true."""
        found = np.count_nonzero(where)
        if found in (0, len(where)):
            return np.where(found, self.sizes, 0)
        counts: Integers = (
            np.array([found]) if self._is_one else np.add.reduceat(where, self.starts, dtype=int)
        )
        return counts

    def max(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values, self.starts)

    def first(self, where: Mask) -> Integers:
        """The place of each run's first true value; any place for a run that has none."""
        places = np.append(np.flatnonzero(where), 0)
        return places[places[:-1].searchsorted(self.starts)]

    def repeat(self, values: Floats) -> Floats:
        """Each run's value, for every place in that run; a single run leaves that to broadcasting."""
        return values if self._is_one else values.repeat(self.sizes)


def sum_rows(actual: Floats, predicted: Floats, weights: Floats | None) -> Floats:
    """The fields of `Sums` for these rows."""
    if not len(actual):
        return np.zeros(len(_FIELD))
    return sum_runs(actual, predicted, weights, Runs.one(len(actual))).ravel()


def merge(blocks: Floats) -> Sums:
    """The sums over all rows, from one row of `Sums` fields for each block."""
    merged = blocks if len(blocks) == 1 else merge_runs(blocks, Runs.one(len(blocks)))
    return Sums._make(merged[0].tolist())


@np.errstate(all="ignore")
def sum_runs(actual: Floats, predicted: Floats, weights: Floats | None, runs: Runs) -> Floats:
    """A row of `Sums` fields for each run of these rows."""

    def total(values: Floats) -> Floats:
        return runs.sum(values if weights is None else values * weights)

    error = actual - predicted
    size, actual_size = np.abs(error), np.abs(actual)
    weight = runs.sizes if weights is None else runs.sum(weights)
    relative = size / actual_size

    def percentages(where: Mask) -> tuple[ArrayLike, ArrayLike, ArrayLike]:
        if not where.any():
            return 0, 0, 0
        if where.all():
            return runs.sizes, weight, total(relative)
        rows = runs.count(where)
        return (
            rows,
            rows if weights is None else runs.sum(weights * where),
            total(np.where(where, relative, 0)),
        )

    anchors = runs.starts if weights is None else runs.first(weights == runs.repeat(runs.max(weights)))

    def centre(values: Floats) -> tuple[Floats, Floats]:
        centred = values - runs.repeat(values[anchors])
        offset = total(centred) / weight
        centred -= runs.repeat(offset)
        return offset, centred

    nonzero, is_tiny = ~zero_by_its_row(actual_size, predicted), actual_size < TINY
    sizeable, tiny = percentages(nonzero & ~is_tiny), percentages(nonzero & is_tiny)
    (actual_offset, actual_centred), (predicted_offset, predicted_centred) = centre(actual), centre(predicted)
    fields: dict[str, ArrayLike] = {
        "rows": runs.sizes,
        "largest_error": runs.max(size),
        "weight": weight,
        "squared_error": total(error * error),
        "absolute_error": total(size),
        "error": total(error),
        "absolute_actual": total(actual_size),
        "sizeable_rows": sizeable[0],
        "sizeable_weight": sizeable[1],
        "sizeable_relative_error": sizeable[2],
        "tiny_rows": tiny[0],
        "tiny_weight": tiny[1],
        "tiny_relative_error": tiny[2],
        "ordinary_rows": runs.count(actual_size >= ORDINARY),
        "actual_anchor": actual[anchors],
        "actual_offset": actual_offset,
        "predicted_anchor": predicted[anchors],
        "predicted_offset": predicted_offset,
        "actual_spread": total(actual_centred * actual_centred),
        "predicted_spread": total(predicted_centred * predicted_centred),
        "joint_spread": total(actual_centred * predicted_centred),
    }
    sums = np.empty((len(weight), len(_FIELD)))
    for name, values in fields.items():
        sums[:, _FIELD[name]] = values
    if not weight.all():
        sums[np.ix_(weight == 0, _WEIGHTED)] = 0
    return sums


@np.errstate(all="ignore")
def merge_runs(blocks: Floats, runs: Runs) -> Floats:
    """A row of `Sums` fields for each run of `blocks`, which has one such row for each block."""
    merged = runs.sum(blocks)
    merged[:, _FIELD["largest_error"]] = runs.max(blocks[:, _FIELD["largest_error"]])
    weights, weight = blocks[:, _FIELD["weight"]], merged[:, _FIELD["weight"]]
    has_weight = weights > 0
    first = runs.first(has_weight)

    def centre(name: str) -> Floats:
        """Sets each run's mean, and returns how far each block's own mean is from it."""
        anchor, offset = _FIELD[f"{name}_anchor"], _FIELD[f"{name}_offset"]
        offsets = blocks[:, anchor] - runs.repeat(blocks[first, anchor]) + blocks[:, offset]
        merged[:, anchor] = np.where(weight > 0, blocks[first, anchor], 0)
        merged[:, offset] = runs.sum(np.where(has_weight, offsets * (weights / runs.repeat(weight)), 0))
        return np.where(has_weight, offsets - runs.repeat(merged[:, offset]), 0)

    actual_gaps, predicted_gaps = centre("actual"), centre("predicted")
    merged[:, _FIELD["actual_spread"]] += runs.sum(weights * actual_gaps**2)
    merged[:, _FIELD["predicted_spread"]] += runs.sum(weights * predicted_gaps**2)
    merged[:, _FIELD["joint_spread"]] += runs.sum(weights * actual_gaps * predicted_gaps)
    return merged
