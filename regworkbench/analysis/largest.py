"""The rows with the largest errors, kept per block so that a click looks at one block only."""

from dataclasses import dataclass

import numpy as np

from regworkbench.analysis.results import Results
from regworkbench.arrays import Floats, Integers, Rows

LISTED = 50


@dataclass(frozen=True, eq=False)
class LargestErrors:
    results: Results
    _rows: Integers
    _sizes: Floats
    """A row for each block, filled up with −1."""

    @property
    def rows(self) -> Rows:
        """The largest first, and equal ones in the order of the file."""
        sizes, rows = self._sizes.ravel(), self._rows.ravel()
        best = _places_of_largest(sizes)
        return rows[best[sizes[best] >= 0]]


def blocks_to_search(results: Results, previous: LargestErrors | None) -> list[int]:
    if (
        previous
        and previous.results.basis is results.basis
        and previous.results.analysis.shown == results.analysis.shown
    ):
        return results.analysis.exclusions.blocks_changed_from(previous.results.analysis.exclusions)
    return [*range(results.basis.block_count)]


def largest_errors(results: Results, previous: LargestErrors | None = None) -> LargestErrors:
    blocks, shape = blocks_to_search(results, previous), (results.basis.block_count, LISTED)
    if previous and len(blocks) < shape[0]:
        rows, sizes = previous._rows.copy(), previous._sizes.copy()
    else:
        rows, sizes = np.zeros(shape, np.int64), np.empty(shape)
    for block in blocks:
        kept = results.basis.kept_in(block, results.analysis.exclusions)
        found = np.abs(results.errors(kept))
        best = _places_of_largest(found)
        sizes[block] = -1
        sizes[block, : len(best)] = found[best]
        rows[block, : len(best)] = best + kept.start if isinstance(kept, slice) else kept[best]
    return LargestErrors(results, rows, sizes)


def _places_of_largest(sizes: Floats) -> Integers:
    least = np.partition(sizes, -LISTED)[-LISTED] if len(sizes) > LISTED else -1
    places = np.concatenate([np.flatnonzero(sizes > least), np.flatnonzero(sizes == least)[:LISTED]])
    return places[np.argsort(-sizes[places], kind="stable")[:LISTED]]
