"""The rows that the user has excluded, each with its reason."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, pairwise
from operator import is_not
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regworkbench.arrays import Mask, Rows, among, slices

BLOCK_ROWS = 16_384
"""Rows are summed, and exclusions kept, in blocks of this many, so that a click touches one block."""
_MERGED_AT_ONCE = 32 * BLOCK_ROWS
"""A total has a few rows in every block, and merging block by block would take longer than a frame."""

Reasons = NDArray[np.object_]
NO_ROWS: Rows = np.empty(0, np.int64)


def blocks(count: int) -> Iterator[slice]:
    """Slices of `BLOCK_ROWS` that cover `count` places. Work on one takes no fresh memory."""
    return slices(count, BLOCK_ROWS)


@dataclass(frozen=True, eq=False)
class Batch:
    """The exclusions within one block, in row order."""

    rows: Rows
    reasons: Reasons


_NONE = Batch(NO_ROWS, np.empty(0, object))


@dataclass(frozen=True, eq=False)
class Exclusions:
    """An immutable set of rows. An edit shares every block that it leaves alone with its original."""

    batches: tuple[Batch, ...] = ()
    count: int = 0

    @property
    def rows(self) -> Rows:
        return _all_rows(self.batches)

    @property
    def reasons(self) -> Reasons:
        """One for each of `rows`; empty text where none was given."""
        return _all_reasons(self.batches)

    def __len__(self) -> int:
        return self.count

    def __contains__(self, row: int) -> bool:
        return bool(row in self.in_block(row // BLOCK_ROWS).rows)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Exclusions)
            and self.count == other.count
            and all(
                np.array_equal(self.in_block(block).rows, other.in_block(block).rows)
                and np.array_equal(self.in_block(block).reasons, other.in_block(block).reasons)
                for block in self.blocks_changed_from(other)
            )
        )

    def in_block(self, block: int) -> Batch:
        return self.batches[block] if block < len(self.batches) else _NONE

    def reason(self, row: int) -> str:
        batch = self.in_block(row // BLOCK_ROWS)
        return "".join(batch.reasons[batch.rows == row])

    def reasons_of(self, rows: Rows) -> Reasons:
        """One for each of these excluded rows."""
        reasons = np.empty(len(rows), object)
        for block, places in _by_block(rows):
            batch = self.batches[block]
            reasons[places] = batch.reasons[batch.rows.searchsorted(rows[places])]
        return reasons

    def holds(self, rows: Rows) -> Mask:
        return among(rows, self.rows)

    def blocks_changed_from(self, earlier: "Exclusions") -> list[int]:
        blocks = max(len(self.batches), len(earlier.batches))
        return [*compress(range(blocks), map(is_not, self._padded(blocks), earlier._padded(blocks)))]

    def changes_from(self, earlier: "Exclusions") -> tuple[Rows, Rows]:
        """The rows newly excluded, and those restored."""
        added, restored = [NO_ROWS], [NO_ROWS]
        for block in self.blocks_changed_from(earlier):
            now, then = self.in_block(block).rows, earlier.in_block(block).rows
            added.append(now[~among(now, then)] if len(then) else now)
            restored.append(then[~among(then, now)] if len(now) else then)
        return np.concatenate(added), np.concatenate(restored)

    def adding(self, rows: ArrayLike, reason: str | Reasons | None = None) -> Self:
        """Exclude `rows`, with one reason or one each. With none, rows keep the reasons they have."""
        rows = np.asarray(rows, np.int64)
        reasons = np.broadcast_to(np.array("" if reason is None else reason, object), rows.shape)
        changed = {}
        for _, places in _by_block(rows, _MERGED_AT_ONCE):
            new = Batch(rows[places], reasons[places])
            touched = np.flatnonzero(np.bincount(new.rows // BLOCK_ROWS))
            old = [*map(self.in_block, touched.tolist())]
            batches = [*old, new] if reason is None else [new, *old]  # the first to name a row wins
            merged, first = np.unique(np.concatenate([each.rows for each in batches]), return_index=True)
            kept = np.concatenate([each.reasons for each in batches])[first]
            edges = pairwise([*merged.searchsorted(touched * BLOCK_ROWS).tolist(), len(merged)])
            for block, (start, end) in zip(touched.tolist(), edges, strict=True):
                changed[block] = Batch(merged[start:end], kept[start:end])
        return self._with(changed)

    def restoring(self, rows: ArrayLike) -> Self:
        rows = np.asarray(rows, np.int64)
        changed = {}
        for block, places in _by_block(rows):
            old = self.in_block(block)
            stays = ~np.isin(old.rows, rows[places], kind="table")
            changed[block] = Batch(old.rows[stays], old.reasons[stays]) if stays.any() else _NONE
        return self._with(changed)

    def toggling(self, row: int, reason: str) -> Self:
        return self.restoring([row]) if row in self else self.adding([row], reason)

    def _with(self, changed: dict[int, Batch]) -> Self:
        batches, count = self._padded(max(changed, default=-1) + 1), self.count
        for block, batch in changed.items():
            count += len(batch.rows) - len(batches[block].rows)
            batches[block] = batch
        return type(self)(tuple(batches), count)

    def _padded(self, blocks: int) -> list[Batch]:
        return [*self.batches, *[_NONE] * (blocks - len(self.batches))]


# Only the last few are kept: a copy in every undo step would grow with each click.
@lru_cache(4)
def _all_rows(batches: tuple[Batch, ...]) -> Rows:
    return np.concatenate([NO_ROWS, *(batch.rows for batch in batches if batch is not _NONE)])


@lru_cache(2)
def _all_reasons(batches: tuple[Batch, ...]) -> Reasons:
    return np.concatenate([_NONE.reasons, *(batch.reasons for batch in batches if batch is not _NONE)])


def _by_block(rows: Rows, size: int = BLOCK_ROWS) -> list[tuple[int, Rows]]:
    """Each block that `rows` touch, with the places in `rows` that fall into it."""
    order = np.argsort(rows, kind="stable")
    starts = np.flatnonzero(np.diff(rows[order] // size)) + 1
    return [(int(rows[places[0]]) // size, places) for places in np.split(order, starts) if len(places)]
