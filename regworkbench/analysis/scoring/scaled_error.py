"""MASE: each item's errors, measured against how much its actual value changes from one time to the next."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from regworkbench import words
from regworkbench.analysis.scoring.score import Chunk, Score, Undefined, Value
from regworkbench.analysis.scoring.sums import Runs
from regworkbench.analysis.scoring.timeline import NO_POINT, ItemHistories, Timeline
from regworkbench.arrays import Floats, Integers


class ItemErrors(NamedTuple):
    """Weighted sums for each item that has any weight in each of some groups of rows."""

    groups: Integers
    """All 0 for the rows of one score."""
    items: Integers
    weight: Floats
    absolute_error: Floats
    untimed_rows: int
    """Those with no date or period, which belong to no item's history."""


def mase(score: Score) -> Value:
    """The mean over items of MAE ÷ mean absolute change. Weights count within an item, not between items."""
    if reason := _why_no_series(score.timeline):
        return Undefined(reason)
    found = item_errors(score)
    if not (score.timeline.history.mean_changes[found.items] > 0).any():
        return Undefined("No item has an actual value that changes over time, so there is no scale.")
    return float(mase_by_group(score.timeline, found, 1)[0])


@np.errstate(all="ignore")
def mase_by_group(timeline: Timeline, found: ItemErrors, count: int) -> Floats:
    """The MASE of each of `count` groups; not finite where it is not defined."""
    if _why_no_series(timeline):
        return np.full(count, np.nan)
    changes = timeline.history.mean_changes[found.items]
    scaled = np.where(changes > 0, found.absolute_error / found.weight / changes, 0)
    scaled[np.isinf(changes)] = np.inf
    return np.bincount(found.groups, scaled, count) / np.bincount(found.groups, changes > 0, count)


def mase_note(score: Score) -> str:
    """What is left out, and what stands in for time. Like `mase`, it reads every row."""
    history = score.timeline.history
    if _why_no_series(score.timeline):
        return ""
    found = item_errors(score)
    constant = int(np.count_nonzero(history.mean_changes[found.items] == 0))
    if constant == len(found.items):
        return ""
    notes = [] if score.timeline.time_column else ["in the order of the rows"]
    if constant:
        notes.append(f"without {words.counted(constant, 'unchanging item')}")
    if found.untimed_rows:
        notes.append(f"without {words.counted(found.untimed_rows, 'undated row')}")
    return "; ".join(notes)


def _why_no_series(timeline: Timeline) -> str:
    if timeline.history.mixes_items:
        return (
            "Rows with different actual values share a date or period. Choose the columns that name each "
            "item, such as a product and a store, or add the rows up by date."
        )
    # Numbered rows may be steps in time, but rows with a name each are different things.
    are_named = any(timeline.table.kind(column) == "text" for column in timeline.structure.items)
    if are_named and not (timeline.time_column or timeline.history.item_columns):
        return "It needs values over time, but there is no date column and each row is a different item."
    return ""


def item_errors(score: Score) -> ItemErrors:
    parts = ((chunk, np.zeros(len(chunk.actual), np.intp)) for chunk in score.chunks())
    history = score.timeline.history
    return score.cache.get("item errors", lambda: item_errors_by_group(history, parts, 1, score.rows))


@np.errstate(all="ignore")
def item_errors_by_group(
    history: ItemHistories, parts: Iterable[tuple[Chunk, Integers]], group_count: int, row_count: int
) -> ItemErrors:
    """From chunks of rows, each with the group of every row."""
    untimed, item_count = 0, max(history.item_count, 1)
    sums: list[tuple[Integers, Floats, Floats]] = [(np.empty(0, np.intp), np.empty(0), np.empty(0))]
    # Each pair of a group and an item has a place, unless there are clearly more pairs than rows.
    pair_count = group_count * item_count
    by_pair = np.zeros((2, pair_count)) if pair_count <= 1.25 * row_count else None
    for chunk, groups in parts:
        points = history.points[chunk.rows]
        if points.min(initial=0) == NO_POINT:
            timed = np.flatnonzero(points != NO_POINT)
            untimed += len(points) - len(timed)
            chunk, groups, points = chunk.take(timed), groups[timed], points[timed]
        errors = chunk.weighted(np.abs(chunk.actual - chunk.predicted))
        keys, weights, errors = _merged(
            groups * item_count + history.items.take(points), chunk.weights, errors
        )
        if by_pair is None:
            sums.append((keys, weights, errors))
        else:
            np.add.at(by_pair[0], keys, weights)
            np.add.at(by_pair[1], keys, errors)
    if by_pair is None:
        keys, weights, errors = (np.concatenate(each) for each in zip(*sums, strict=True))
        keys, codes = np.unique(keys, return_inverse=True)
        weights, errors = (np.bincount(codes, each).astype(float, copy=False) for each in (weights, errors))
    else:
        keys, (weights, errors) = np.arange(pair_count), by_pair
    counts = weights > 0
    return ItemErrors(*np.divmod(keys[counts], item_count), weights[counts], errors[counts], untimed)


def _merged(keys: Integers, weights: Floats | None, errors: Floats) -> tuple[Integers, Floats, Floats]:
    """The same sums for each key in fewer entries, where equal keys mostly stand together."""
    changes = keys[1:] != keys[:-1]
    if 2 * np.count_nonzero(changes) >= len(keys):
        return keys, np.ones(len(keys)) if weights is None else weights, errors
    runs = Runs(np.append(0, np.flatnonzero(changes) + 1), len(keys))
    weights = runs.sizes.astype(float) if weights is None else runs.sum(weights)
    return keys[runs.starts], weights, runs.sum(errors)
