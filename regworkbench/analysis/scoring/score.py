"""What a metric is computed from, and what it may come to."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from regworkbench.analysis.scoring.medians import bracket, median, median_between
from regworkbench.analysis.scoring.sums import Sums
from regworkbench.analysis.scoring.timeline import Timeline
from regworkbench.arrays import Floats, Rows
from regworkbench.cache import Cache

Selection = Rows | slice
"""Rows of the table. A slice costs no copy."""

_MOST_ROWS_SORTED = 50_000
_ROWS_PER_SAMPLED_ROW = 128
_FEWEST_ROWS_CACHED = 1000
"""With fewer, as in each of a great many groups, a cache costs more than it saves."""


@dataclass(frozen=True)
class Undefined:
    reason: str


Value = float | Undefined
OUT_OF_RANGE = Undefined("The numbers are too large or too small to compute with.")


def positions(rows: Selection) -> Rows:
    return np.arange(rows.start, rows.stop) if isinstance(rows, slice) else rows


def selection(rows: Rows) -> Selection:
    """A slice where the rows follow one another. There must be some."""
    first, last = int(rows[0]), int(rows[-1])
    is_unbroken = last - first == len(rows) - 1 and (rows[1:] > rows[:-1]).all()
    return slice(first, last + 1) if is_unbroken else rows.astype(np.intp, copy=False)


class Chunk(NamedTuple):
    """Some rows of the table, with their values. The arrays may be the table's own: never write to them."""

    rows: Selection
    actual: Floats
    predicted: Floats
    weights: Floats | None

    def weighted(self, values: Floats) -> Floats:
        return values if self.weights is None else values * self.weights

    def take(self, places: Rows) -> "Chunk":
        """The rows at these places within the chunk."""
        rows = places + self.rows.start if isinstance(self.rows, slice) else self.rows[places]
        weights = None if self.weights is None else self.weights[places]
        return Chunk(rows, self.actual[places], self.predicted[places], weights)


@dataclass(frozen=True, eq=False)
class Score:
    """One model on one set of rows: its sums at once, and its arrays on demand."""

    sums: Sums
    given_predictors: int | None
    chunks: Callable[[], Iterable[Chunk]]
    """Reads the rows afresh, a few thousand at a time, so that memory stays flat."""
    timeline: Timeline

    @property
    def predictors(self) -> int:
        """As the user gave it, or else one."""
        return 1 if self.given_predictors is None else self.given_predictors

    @property
    def rows(self) -> int:
        return int(self.sums.rows)

    @cached_property
    def cache(self) -> Cache:
        """For what was computed from every row."""
        return Cache()

    def once(self, name: str, compute: Callable[["Score"], Value]) -> Value:
        """What `compute` gives for this score, kept under `name` if that is worth it."""
        if self.rows < _FEWEST_ROWS_CACHED:
            return compute(self)
        return self.cache.get(name, lambda: compute(self))

    def weighty_chunks(self) -> Iterator[Chunk]:
        """The chunks without the rows whose weight is zero."""
        for chunk in self.chunks():
            yield (
                chunk
                if chunk.weights is None or chunk.weights.all()
                else chunk.take(chunk.weights.nonzero()[0])
            )

    def mean_of(self, compute: Callable[[Chunk], Floats]) -> float:
        """The weighted mean of what `compute` gives; NaN if a row that counts gives NaN."""
        total = sum(float(chunk.weighted(compute(chunk)).sum()) for chunk in self.weighty_chunks())
        return total / self.sums.weight

    def arrays(self) -> Chunk:
        """The actual values, predictions and weights of all the rows, which takes a copy of each."""
        return _joined([*self.chunks()])

    def median_of(self, compute: Callable[[Chunk], Floats]) -> float:
        """The weighted median of the new array that `compute` gives; NaN if a row that counts gives NaN.

        Of many rows, only those near a sample's median are held and sorted. The result is still exact.
        """
        if self.rows <= _MOST_ROWS_SORTED:
            rows = self.arrays()
            return median(compute(rows), rows.weights)

        def between(low: float, high: float) -> float | None:
            return median_between(((compute(chunk), chunk.weights) for chunk in self.chunks()), low, high)

        sample = _joined([*self._sampled()])
        found = between(*bracket(compute(sample), sample.weights))
        if found is None:
            found = between(-math.inf, math.inf)
        return math.nan if found is None else found

    def _sampled(self) -> Iterator[Chunk]:
        random = np.random.default_rng(0)
        for chunk in self.chunks():
            if count := len(chunk.actual):
                yield chunk.take(random.integers(count, size=1 + count // _ROWS_PER_SAMPLED_ROW))


def _joined(chunks: list[Chunk]) -> Chunk:
    if len(chunks) == 1:
        return chunks[0]
    weights = [chunk.weights for chunk in chunks if chunk.weights is not None]
    return Chunk(
        np.concatenate([positions(chunk.rows) for chunk in chunks]),
        np.concatenate([chunk.actual for chunk in chunks]),
        np.concatenate([chunk.predicted for chunk in chunks]),
        np.concatenate(weights) if weights else None,
    )
