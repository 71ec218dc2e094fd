"""Histogram bins that one wild value cannot flatten."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from regworkbench.analysis.residuals.error_scale import scaled_errors
from regworkbench.analysis.results import Results
from regworkbench.arrays import Floats, Integers
from regworkbench.figures.pieces import chosen, pieces_of, shared_out
from regworkbench.figures.ticks import round_step
from regworkbench.figures.view import padded

_LAYOUT_ROWS = 50_000
"""How many errors are read to choose the edges. The counts always cover every row."""


@dataclass(frozen=True)
class Bins:
    """`count` bins centred on multiples of `step`, between an overflow bin on either side."""

    start: float
    step: float
    count: int

    @classmethod
    def around(cls, errors: Floats, rows: int) -> "Bins":
        errors = errors[~np.isnan(errors)].clip(-1e300, 1e300)
        errors = errors if len(errors) else np.zeros(1)
        lower, upper = np.quantile(errors, [0.25, 0.75], method="nearest")
        if (
            lower == upper and np.count_nonzero(errors != lower) >= 8
        ):  # mostly identical: the rest set the width
            lower, upper = np.quantile(
                np.append(errors[errors != lower], lower), [0.25, 0.75], method="nearest"
            )
        core = errors[(errors >= lower - 3 * (upper - lower)) & (errors <= upper + 3 * (upper - lower))]
        low, high = padded(float(core.min()), float(core.max()), 0)
        step = round_step((high - low) / min(max(2.2 * rows ** (1 / 3), 5), 40))
        if (core == core.round()).all():
            step = max(step, 1)
        first, last = (math.floor(end / step + 0.5 + 1e-9) for end in (low, high))
        return cls((first - 0.5) * step, step, last - first + 1)

    @property
    def end(self) -> float:
        return self.start + self.count * self.step

    @property
    def edges(self) -> Floats:
        return self.start + self.step * np.arange(self.count + 1)

    @np.errstate(over="ignore")
    def place(self, errors: Floats) -> Integers:
        """Each error's bin: 0 below the first edge, `count` + 1 from the last on, and `count` + 2 for NaN."""
        places = errors - (self.start - self.step * (1 + 1e-9))  # an error typed on an edge goes above it
        places /= self.step
        places.clip(0, self.count + 1, out=places)
        places[np.isnan(places)] = self.count + 2
        return places.astype(np.intp)

    def tally(self, results: Results) -> Integers:
        """How many of the shown model's errors each bin holds, excluded ones too."""
        eligible = results.basis.eligible

        def tally_share(pieces: Sequence[slice]) -> Integers:
            counts = np.zeros(self.count + 3, np.int64)
            for piece in pieces:
                np.add.at(counts, self.place(scaled_errors(results, chosen(piece, eligible))), 1)
            return counts

        first, *others = shared_out(tally_share, pieces_of(eligible))
        return sum(others, first)[:-1]


def typical_errors(results: Results, model: int) -> Floats:
    """Errors of the rows in use, spread evenly through the file where there are very many."""
    basis, exclusions = results.basis, results.analysis.exclusions
    every = max(1, results.counts.used // _LAYOUT_ROWS) | 1
    blocks = range(basis.block_count)
    return np.concatenate(
        [scaled_errors(results, _thinned(basis.kept_in(each, exclusions), every), model) for each in blocks]
    )


def _thinned(rows: Integers | slice, every: int) -> Integers | slice:
    return slice(rows.start, rows.stop, every) if isinstance(rows, slice) else rows[::every]
