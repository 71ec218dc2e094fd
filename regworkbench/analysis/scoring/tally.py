"""Every model's sums for each block of rows, of which a click changes one."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from regworkbench.analysis.basis import Basis
from regworkbench.analysis.exclusions import Exclusions
from regworkbench.analysis.scoring.by_model import ByModel
from regworkbench.analysis.scoring.score import Chunk, Score, Selection
from regworkbench.analysis.scoring.sums import Sums, merge, sum_rows
from regworkbench.analysis.scoring.timeline import Timeline
from regworkbench.arrays import Floats, Mask
from regworkbench.cache import Cache
from regworkbench.progress import Progress, no_progress


class _Draft(NamedTuple):
    """One model's row of sums for each block."""

    blocks: Floats
    stale: frozenset[int] = frozenset()
    """The blocks that are still to be summed under the tally's exclusions."""


@dataclass(frozen=True, eq=False)
class Tally:
    """Every model's block sums under one set of exclusions."""

    basis: Basis
    exclusions: Exclusions
    _drafts: tuple[_Draft, ...]
    _scores: Cache = field(default_factory=Cache, init=False)

    def with_exclusions(self, exclusions: Exclusions) -> "Tally":
        """The blocks that this changes are summed by `summed`, or else when a model's sums are asked for."""
        if not (changed := exclusions.blocks_changed_from(self.exclusions)):
            return self
        drafts = (_Draft(blocks, stale.union(changed)) for blocks, stale in self._latest())
        return Tally(self.basis, exclusions, tuple(drafts))

    def summed(self, progress: Progress = no_progress, shown: int | None = None) -> "Tally":
        """This tally, with its stale blocks summed now.

        After a click, which changes one block, only the model at the index `shown` is: the others follow
        when their sums are asked for.
        """
        drafts = dict(enumerate(self._latest()))
        if shown is not None and len(drafts[shown].stale) <= 1:
            drafts = {shown: drafts[shown]}
        self.blocks.known.update(_summed(self.basis, self.exclusions, drafts, progress))
        return self

    def _latest(self) -> list[_Draft]:
        """For each model, its finished blocks if it has been summed, and otherwise its draft."""
        known = self.blocks.known
        return [_Draft(known[model]) if model in known else each for model, each in enumerate(self._drafts)]

    @cached_property
    def blocks(self) -> ByModel[Floats]:
        drafts, summed = self._drafts, partial(_summed, self.basis, self.exclusions)
        return ByModel(len(drafts), lambda model: summed({model: drafts[model]}, no_progress)[model])

    @cached_property
    def sums(self) -> ByModel[Sums]:
        blocks = self.blocks
        return ByModel(len(blocks), lambda model: merge(blocks[model]))

    @property
    def used_count(self) -> int:
        if summed := [*self.blocks.known]:
            return int(self.sums[summed[0]].rows)
        return self.basis.eligible_count - int(np.count_nonzero(self.basis.eligible[self.exclusions.rows]))

    def used(self) -> Mask:
        used = self.basis.eligible.copy()
        used[self.exclusions.rows] = False
        return used

    def score(self, model: int, predictors: int | None, timeline: Timeline) -> Score:
        """The score of the model at this index. It is kept, with whatever it has computed from every row."""
        chunks = partial(_used_chunks, self.basis, self.exclusions, model)
        make = partial(Score, self.sums[model], predictors, chunks, timeline)
        return self._scores.get((model, predictors), make, depends_on=timeline)


def _summed(
    basis: Basis, exclusions: Exclusions, drafts: dict[int, _Draft], progress: Progress
) -> dict[int, Floats]:
    """By the index of each of these models, its blocks with none stale."""
    found = {model: each.blocks.copy() if each.stale else each.blocks for model, each in drafts.items()}
    stale = sorted({block for each in drafts.values() for block in each.stale})
    for done, block in enumerate(stale):
        progress(done / len(stale))
        rows = basis.kept_in(block, exclusions)
        actual, weights = basis.actual[rows], None if basis.weights is None else basis.weights[rows]
        for model, draft in drafts.items():
            if block in draft.stale:
                found[model][block] = sum_rows(actual, basis.predicted[model][rows], weights)
    return found


def chunk_of(basis: Basis, model: int, rows: Selection) -> Chunk:
    """The values of these rows, for the model at this index."""
    rows = rows if isinstance(rows, slice) else rows.astype(np.intp, copy=False)  # once, not for each array
    weights = None if basis.weights is None else basis.weights[rows]
    return Chunk(rows, basis.actual[rows], basis.predicted[model][rows], weights)


def _used_chunks(basis: Basis, exclusions: Exclusions, model: int) -> Iterator[Chunk]:
    for block in range(basis.block_count):
        yield chunk_of(basis, model, basis.kept_in(block, exclusions))


def tally_of(basis: Basis, progress: Progress) -> Tally:
    blank = _Draft(np.zeros((basis.block_count, len(Sums._fields))), frozenset(range(basis.block_count)))
    return Tally(basis, Exclusions(), (blank,) * len(basis.predicted)).summed(progress)
