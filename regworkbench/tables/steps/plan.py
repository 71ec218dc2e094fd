"""Working out a join or an append from its two tables: the key, and which columns become models."""

from collections.abc import Sequence
from contextlib import suppress
from math import prod
from pathlib import PurePath

import numpy as np

from regworkbench.arrays import Integers
from regworkbench.tables.names import matching_header
from regworkbench.tables.options import Ambiguous
from regworkbench.tables.roles.identifiers import horizon_columns
from regworkbench.tables.roles.scored import guess_columns, measures, named_actual, named_predictions
from regworkbench.tables.roles.structure import guess_structure
from regworkbench.tables.steps.append import Append
from regworkbench.tables.steps.join import Join, Pair
from regworkbench.tables.steps.keys import (
    distinct_count,
    has_repeats,
    is_among,
    key_codes,
    key_counts,
    overlap,
    possible_keys,
    single_codes,
)
from regworkbench.tables.steps.measure_labels import is_actual
from regworkbench.tables.steps.period_headers import names_a_period
from regworkbench.tables.table import Input, Table
from regworkbench.tables.values import vocabulary as says
from regworkbench.tables.values.vocabulary import subject_of, words_of

_COLUMNS_TRIED = 8


def plan_join(table: Table, other: Table, keys: Sequence[Pair] = (), horizon: str | None = None) -> Join:
    """The step that joins `other` to `table`. Where `keys` or `horizon` are not given, they are found.

    Where no key is clear, the step has none, and applying it raises a `UserError` that says so.
    """
    keys = tuple((table.column(ours), other.column(theirs)) for ours, theirs in keys) or guess_keys(
        table, other
    )
    horizon = horizon or (_horizon(table, other, keys) if keys else None)
    both = horizon in table.names and horizon in other.names
    if horizon and both and horizon not in dict(keys):
        keys = (*keys, (horizon, horizon))
    ours, theirs = named_actual(table), named_actual(other)
    models, renamed = _models(table, other, [name for _, name in keys] + [horizon or ""])
    actuals = (ours, theirs) if ours and theirs and models else None
    by_position = not keys and actuals is not None and _have_same_actuals(table, other, actuals)
    return Join(Input.of(other), keys, None if both else horizon, models, renamed, actuals, by_position)


def _have_same_actuals(table: Table, other: Table, actuals: Pair) -> bool:
    """Whether the two list the same cases in the same order, as the actuals of nearly all rows show."""
    ours, theirs = table.numbers(actuals[0]), other.numbers(actuals[1])
    return (
        len(ours) == len(theirs) and len(np.unique(ours[:1000])) > 2 and bool(np.mean(ours == theirs) >= 0.9)
    )


def plan_addition(table: Table, other: Table) -> Join | Append:
    """For a file that may hold other predictions of the same rows, or more rows under the same headers."""
    join = plan_join(table, other)
    if not all(matching_header(other.names, name) for name in measures(table) or table.names):
        return join
    if join.by_position:
        return join
    if not join.keys:
        return plan_append(table, other)
    ours, theirs = key_codes(
        *((side, names) for side, names in zip((table, other), zip(*join.keys, strict=True), strict=True))
    )
    is_same_rows = np.mean(is_among(theirs, ours)) >= 0.5 and not _has_other_actuals(
        table, other, ours, theirs
    )
    return join if is_same_rows else plan_append(table, other)


def _has_other_actuals(table: Table, other: Table, ours: Integers, theirs: Integers) -> bool:
    """Whether most rows that share a key, by these codes, have another actual in `other`."""
    if not ((name := named_actual(table)) and (header := named_actual(other))):
        return False
    earlier = np.full(int(max(ours.max(), theirs.max())) + 2, np.nan)
    earlier[ours] = table.numbers(name)
    shared = is_among(theirs, ours)
    return 2 * int((np.abs(earlier[theirs] - other.numbers(header))[shared] > 0).sum()) > int(shared.sum())


def plan_append(table: Table, other: Table, keys: Sequence[str] | None = None) -> Append:
    """The step that adds the rows of `other` below `table`. Where `keys` are not given, they are found."""
    roles = guess_columns(table)
    structure = guess_structure(table, (roles.actual or "", *roles.predicted))
    keys = structure.keys if keys is None else keys
    theirs = [matching_header(other.names, name) for name in keys]
    if not keys or None in theirs:
        return Append(Input.of(other))
    earlier, later = key_codes((table, keys), (other, [*filter(None, theirs)]))
    if has_repeats(earlier) and has_repeats(later):
        return Append(Input.of(other))  # They are not the whole key.
    # With no date in the key, an item with another actual is of another period, more likely than revised.
    is_undated = not {structure.date, structure.period} & {*keys}
    is_other_period = is_undated and _has_other_actuals(table, other, earlier, later)
    return Append(Input.of(other), tuple(keys), "both" if is_other_period else "later")


def guess_keys(table: Table, other: Table) -> tuple[Pair, ...]:
    """The fewest columns that pair most rows one to one, if they pair at least half. Otherwise none."""
    candidates = _shared_columns(table, other)
    # Two files' own row counts match perfectly and mean nothing, so they come last.
    named = [pair for pair in candidates if not pair[0].startswith("Column ")]
    key = _best_key(table, other, named) or _best_key(table, other, candidates)
    if not key:
        # Dates that can be read in two ways may be the cause, which is then the thing to ask.
        for side in (table, other):
            for name in [name for name in side.names if side.kind(name) == "date"][:1]:
                side.instants(name)
    return (*key, *(pair for pair in _single_periods(table, other) if pair not in key)) if key else ()


def _single_periods(table: Table, other: Table) -> list[Pair]:
    """A column such as Month, where a side covers just one: December must not pair with January."""
    dates = (name for name in table.names if table.kind(name) == "date")
    pairs = (
        (name, matching_header(other.names, name))
        for name in dates
        if says.CALENDAR.says_only(name) or says.DATE.says_only(name)
    )
    return [
        (ours, theirs)
        for ours, theirs in pairs
        if theirs and (_has_one_label(table, ours) or _has_one_label(other, theirs))
    ]


def _has_one_label(table: Table, name: str) -> bool:
    return len(table.sample(name).categories()[1]) == 1 and len(table.categories(name)[1]) == 1


def _shared_columns(table: Table, other: Table) -> list[Pair]:
    """Columns with mostly the same values on both sides."""
    found = []
    for ours in possible_keys(table)[:_COLUMNS_TRIED]:
        for theirs in possible_keys(other)[:_COLUMNS_TRIED]:
            if not _may_pair(table, ours, other, theirs):
                continue
            with suppress(Ambiguous):
                if (share := overlap((table, ours), (other, theirs))) >= 0.5:
                    found.append(((words_of(ours) == words_of(theirs), share), (ours, theirs)))
    chosen: list[Pair] = []
    for _, pair in sorted(found, key=lambda each: each[0], reverse=True):
        if all(pair[0] != ours and pair[1] != theirs for ours, theirs in chosen):
            chosen.append(pair)
    return [pair for _, pair in found if pair in chosen]


def _may_pair(table: Table, ours: str, other: Table, theirs: str) -> bool:
    if ours.startswith("Column ") != theirs.startswith("Column ") and table.kind(ours) == "number":
        return False
    are_dates = _holds_dates(table, ours) and _holds_dates(other, theirs)
    return words_of(ours) == words_of(theirs) or table.kind(ours) == other.kind(theirs) or are_dates


def _holds_dates(table: Table, name: str) -> bool:
    """Also those such as 202501 and 01.2025, which read as numbers."""
    texts = [text for text in table.sample_texts(name)[:20] if text]
    return table.kind(name) == "date" or all(len(text) > 5 and names_a_period(text) for text in texts)


def _best_key(table: Table, other: Table, candidates: Sequence[Pair]) -> tuple[Pair, ...]:
    """Starts from all the candidates, and drops each that pairs no further row."""
    horizons = [
        _horizon_codes(side, [pair[place] for pair in candidates])
        for place, side in enumerate((table, other))
    ]

    def could_pair(pairs: Sequence[Pair], share: float) -> bool:
        """Whether a side has enough different keys for this share of its rows."""
        counts = zip(*(key_counts((table, ours), (other, theirs)) for ours, theirs in pairs), strict=True)
        return any(
            prod(own) * prod(int(codes.max()) + 1 for codes in apart) / side.row_count >= share
            for side, own, apart in zip((table, other), counts, horizons, strict=True)
        )

    def paired(pairs: Sequence[Pair]) -> float:
        """The greater of the two sides' shares of rows that find a partner."""
        sides = key_codes((table, [ours for ours, _ in pairs]), (other, [theirs for _, theirs in pairs]))
        single = [single_codes(codes, apart) for codes, apart in zip(sides, horizons, strict=True)]
        if all(apart and has_repeats(codes) for codes, apart in zip(single, horizons, strict=True)):
            return 0
        return max(np.count_nonzero(is_among(one, two)) / len(one) for one, two in (single, single[::-1]))

    key = [*candidates]
    best = paired(key) if key else 0
    while len(key) > 1:
        shorter = [key[:at] + key[at + 1 :] for at in reversed(range(len(key)))]
        shares = [paired(each) if could_pair(each, best) else 0 for each in shorter]
        if max(shares) < best:
            break
        best, key = max(shares), shorter[shares.index(max(shares))]
    return tuple(key) if best >= 0.5 else ()


def _horizon_codes(table: Table, keys: Sequence[str]) -> list[Integers]:
    return [key_codes((table, [name]))[0] for name in horizon_columns(table) if name not in keys][:1]


def _horizon(table: Table, other: Table, keys: Sequence[Pair]) -> str | None:
    """The column that tells apart the forecasts which share a key, if one side has such."""
    for side, names in ((other, [theirs for _, theirs in keys]), (table, [ours for ours, _ in keys])):
        for name in [name for name in horizon_columns(side) if name not in names]:
            without, with_it = (distinct_count(key_codes((side, key))[0]) for key in (names, [*names, name]))
            if with_it > without:
                return name
    return None


def _models(table: Table, other: Table, keys: list[str]) -> tuple[tuple[Pair, ...], tuple[Pair, ...]]:
    """`Join.models` and `Join.renamed`. A model with no name of its own is named after its file."""
    ours, theirs = named_predictions(table), named_predictions(other)
    values = [name for name in measures(other) if name not in keys]
    if not theirs and (named_actual(other) or is_actual(title_of(other)) or ours == measures(table) != []):
        # The other side brings the actuals.
        clashing = [name for name in measures(table) if name in values]
        return (), (((clashing[0], title_of(table)),) if len(clashing) == 1 else ())
    theirs = theirs or [name for name in values if len(values) == 1 or name not in table.names]

    def needs_a_name(name: str) -> bool:
        return name in table.names or (bool(ours) and not subject_of(name))

    if len(theirs) > 1:
        return tuple(
            (name, f"{name} ({title_of(other)})" if name in table.names else name) for name in theirs
        ), ()
    models = tuple((name, title_of(other) if needs_a_name(name) else name) for name in theirs)
    is_ours_unnamed = len(ours) == 1 and (ours[0] in other.names or not subject_of(ours[0]))
    return models, ((ours[0], _title_of_column(table, ours[0])),) if models and is_ours_unnamed else ()


def title_of(table: Table) -> str:
    """The file's name without its ending or, in a workbook of several sheets, the sheet's."""
    sheet = table.options.sheet
    return sheet if sheet and len(table.sheets) > 1 else PurePath(table.source.name.removesuffix(".gz")).stem


def _title_of_column(table: Table, name: str) -> str:
    """That of the file from which the column came."""
    for step in table.steps:
        if isinstance(step, Join) and name in dict(step.models).values():
            other = step.other
            is_sheet = other.options.sheet and other.source == table.source
            return (
                other.options.sheet or ""
                if is_sheet
                else PurePath(other.source.name.removesuffix(".gz")).stem
            )
    return title_of(table)
