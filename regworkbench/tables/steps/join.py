"""The columns of a second file or sheet, beside the rows that have the same key."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from regworkbench import words
from regworkbench.arrays import Integers, Rows, first_rows_of, gathered
from regworkbench.errors import UserError
from regworkbench.progress import Progress, part_of
from regworkbench.tables import arrow, limits
from regworkbench.tables.column import Column
from regworkbench.tables.names import unique_names
from regworkbench.tables.roles.scored import guess_columns
from regworkbench.tables.steps.keys import NO_KEY, is_among, key_codes, single_codes
from regworkbench.tables.steps.rows import quoted_list, rearranged, sheet_label, stacked, with_addresses
from regworkbench.tables.table import Input, Reader, Step, Table
from regworkbench.tables.values.problems import MALFORMED

_BLANK, _UNMATCHED, _REPEATED, _MALFORMED = 1, 2, 3, 4
_CAUSES = {_UNMATCHED: "with no match", _REPEATED: "with a repeated key", _BLANK: "with a blank key"}
_SAME_ACTUAL = 1e-9
"""The relative difference that printing the same number twice can cause."""

Pair = tuple[str, str]


@dataclass(frozen=True)
class Join(Step):
    """Every row of the table keeps its place. The other's rows that find no partner follow at the end."""

    type: str = field(default="join", kw_only=True)
    other: Input
    keys: tuple[Pair, ...]
    """Each is a column of the table, and the one of `other` that it must equal."""
    horizon: str | None = None
    """A column, on either side, that tells apart several forecasts of one actual."""
    models: tuple[Pair, ...] = ()
    """The prediction columns of `other`, each with the name that it gets."""
    renamed: tuple[Pair, ...] = ()
    """Columns of the table that get a new name, to tell them from the other's."""
    actuals: Pair | None = None
    """The actual column on each side, where both have one. They should agree."""
    by_position: bool = False
    """With no keys: the first row pairs with the first, and so on."""

    @property
    def key_text(self) -> str:
        return quoted_list([ours for ours, _ in self.keys]) or "their order"

    def describe(self) -> str:
        return f"Look up the columns of {self.other.name}, matching rows by {self.key_text}"

    def result(self, table: Table, read: Reader, progress: Progress) -> tuple[Self, Table]:
        other = self.other.table(read, part_of(progress, 0, 0.4))
        keys = tuple((table.column(ours), other.column(theirs)) for ours, theirs in self.keys)
        if not keys and not (self.by_position and table.row_count == other.row_count):
            raise UserError(f"It is not clear which columns pair the rows with those of {self.other.name}.")
        step = replace(self, other=Input.of(other), keys=keys)
        match = _match(table, other, step)
        progress(0.6)
        return step, _Joined(table, other, step, match).result(part_of(progress, 0.6, 1))


@dataclass(frozen=True, eq=False)
class _Match:
    """For each joined row: its row on each side or −1, and why it is unusable or 0."""

    ours: Rows
    theirs: Rows
    faults: Integers


def _match(table: Table, other: Table, step: Join) -> _Match:
    if not step.keys:
        same = np.arange(table.row_count)
        return _Match(same, same, np.zeros(table.row_count, np.uint8))
    our_names, their_names = zip(*step.keys, strict=True)
    ours, theirs = key_codes((table, our_names), (other, their_names))
    is_theirs = step.horizon in other.names and step.horizon not in their_names
    our_horizon, their_horizon = (None, step.horizon) if is_theirs else (step.horizon, None)
    our_keys = _single_keys(table, ours, our_names, our_horizon)
    their_keys = _single_keys(other, theirs, their_names, their_horizon)
    if their_horizon:
        left, right = _with_each_partner(_partners(their_keys, our_keys), table.row_count)
    else:
        left, right = np.arange(table.row_count, dtype=np.int32), _partners(our_keys, their_keys)
    alone = np.flatnonzero(right < 0)
    our_faults = _faults(ours[left[alone]], theirs)
    if len(alone) == len(right):
        raise _no_pairs(table, other, step, bool((our_faults == _REPEATED).any()))
    is_placed = np.zeros(other.row_count + 1, bool)  # The last stands for −1.
    is_placed[right] = is_placed[other.total_rows] = is_placed[other.rows_marked("comment")] = True
    left_over = np.flatnonzero(~is_placed[:-1]).astype(np.int32)
    limits.check_shape(len(left) + len(left_over), len(table.names) + len(other.names))
    faults = np.zeros(len(left) + len(left_over), np.uint8)
    faults[alone] = our_faults
    faults[len(left) :] = np.where(
        np.isin(left_over, other.malformed_rows), _MALFORMED, _faults(theirs[left_over], ours)
    )
    return _Match(
        np.pad(left, (0, len(left_over)), constant_values=-1), np.concatenate([right, left_over]), faults
    )


def _single_keys(table: Table, codes: Integers, names: tuple[str, ...], horizon: str | None) -> Integers:
    """The codes of the rows whose key occurs once, or once with each horizon, and `NO_KEY` for the others."""
    apart = key_codes((table, [table.column(horizon)])) if horizon and horizon not in names else []
    return single_codes(codes, apart)


def _partners(keys: Integers, others: Integers) -> Rows:
    """For each of `keys`, its row among `others`, which have no repeats, or −1."""
    return gathered(first_rows_of(others, int(max(keys.max(), others.max(), 0)) + 1), keys, -1)


def _with_each_partner(owners: Rows, count: int) -> tuple[Rows, Rows]:
    """Each of `count` rows beside each row whose owner it is, or else beside −1."""
    rows = np.arange(count, dtype=np.int32)
    left, right = arrow.sorted_with_rows(np.concatenate([owners, rows[~is_among(rows, owners)]]))
    right[right >= len(owners)] = -1
    unowned = int(left.searchsorted(0))
    return left[unowned:].astype(np.int32), right[unowned:]


def _faults(codes: Integers, others: Integers) -> Integers:
    """Why each row with one of `codes` found no partner."""
    return np.select([codes == NO_KEY, is_among(codes, others)], [_BLANK, _REPEATED], _UNMATCHED)


def _no_pairs(table: Table, other: Table, step: Join, are_repeated: bool) -> UserError:
    our_names, their_names = zip(*step.keys, strict=True)
    ours, theirs = (
        ", ".join(side.texts(name, [0])[0] for name in names)
        for side, names in ((table, our_names), (other, their_names))
    )
    cause = (
        "every shared value is repeated"
        if are_repeated
        else f"one has values like “{ours}”, the other like “{theirs}”"
    )
    return UserError(
        f"No rows can be paired by “{', '.join(our_names)}” and “{', '.join(their_names)}”: {cause}."
    )


@dataclass(frozen=True)
class _Joined:
    """Makes the joined table, and the notes that account for its rows."""

    table: Table
    other: Table
    step: Join
    match: _Match

    @property
    def _key(self) -> str:
        return words.listed([ours for ours, _ in self.step.keys])

    @property
    def _reasons(self) -> tuple[str, ...]:
        key = self._key
        return (
            "",
            f"its {key} is blank",
            f"its {key} is not in the other file",
            f"its {key} is repeated",
            MALFORMED,
        )

    @cached_property
    def _keeps_rows(self) -> bool:
        """Whether each row of the table stays one row."""
        return int(np.count_nonzero(self.match.ours >= 0)) == self.table.row_count

    def result(self, progress: Progress) -> Table:
        table, match = self.table, self.match
        ours = self._our_columns()
        progress(0.5)
        differing = self._differing_actuals()
        theirs = self._their_columns([*ours], has_own_actuals=bool(len(differing)))
        names = unique_names([*ours, *theirs])
        joined = rearranged(
            table,
            match.ours,
            dict(zip(names, [*ours.values(), *theirs.values()], strict=True)),
            replace(table.numbering, count=len(match.ours)) if self._keeps_rows else None,
            *(note for note in self.other.notes if note not in table.notes),
        )
        hidden = np.flatnonzero(np.isin(match.theirs, self.other.rows_marked("hidden")))
        guesses = [guess for guess in self.other.guesses if guess.setting not in ("sheet", "as_is")]
        return replace(
            joined,
            marked={**joined.marked, "hidden": np.union1d(joined.rows_marked("hidden"), hidden)},
            notes=(*joined.notes, *self._notes(joined, differing)),
            guesses=(*table.guesses, *(guess.about(self.step.other.name) for guess in guesses)),
        )

    def _our_columns(self) -> dict[str, Column]:
        """Lengthened by the other's rows that are left over, of which they show the key."""
        table, match, step = self.table, self.match, self.step
        is_ours, partners, renamed = match.ours >= 0, dict(step.keys), dict(step.renamed)
        left_over, faults = match.theirs[~is_ours], np.where(is_ours, 0, match.faults)
        roles = guess_columns(table)
        columns = {}
        for name, column in with_addresses(table).items():
            if name in partners and len(left_over):
                own = column if self._keeps_rows else column.take(match.ours[is_ours])
                column = stacked([own, self.other.columns[partners[name]].take(left_over)])
            elif len(match.ours) > table.row_count:
                column = column.take(match.ours)
            column = column.with_faults(faults, self._reasons)
            if step.models and name in (roles.actual, *roles.predicted):
                column = replace(column, role="actual" if name == roles.actual else "predicted")
            columns[renamed.get(name, name)] = column
        return columns

    def _their_columns(self, taken: list[str], has_own_actuals: bool) -> dict[str, Column]:
        other, match, step = self.other, self.match, self.step
        models, keys = dict(step.models), [theirs for _, theirs in step.keys]
        for name in models:
            other.column(name)  # Says which is missing, when the step is used on new data.
        columns = {}
        for name, column in with_addresses(other, sheet=sheet_label(other, self.table)).items():
            is_actual = step.actuals is not None and name == step.actuals[1]
            if name in keys or (
                not has_own_actuals if is_actual else name not in models and self._repeats(name)
            ):
                continue
            is_taken = name in taken or is_actual
            columns[models.get(name) or (f"{name} ({step.other.name})" if is_taken else name)] = replace(
                column.take(match.theirs).with_faults(match.faults, self._reasons),
                dialect=replace(column.dialect, file=len(taken)),
                role="predicted" if name in models else None,
            )
        return columns

    def _paired(self) -> tuple[Rows, Rows]:
        paired = self.match.faults == 0
        return self.match.ours[paired], self.match.theirs[paired]

    def _repeats(self, name: str) -> bool:
        """Whether the table has this column of the other's already, with the same cells."""
        if name not in self.table.names or name in dict(self.step.renamed):
            return False
        ours, theirs = self._paired()
        return bool(
            arrow.take(self.table.cells(name), ours).equals(arrow.take(self.other.cells(name), theirs))
        )

    def _differing_actuals(self) -> Rows:
        """The joined rows in which both sides have an actual, and not the same."""
        if not self.step.actuals:
            return np.zeros(0, np.int64)
        ours, theirs = (
            side.numbers(side.column(name))[rows]
            for side, name, rows in zip(
                (self.table, self.other), self.step.actuals, self._paired(), strict=True
            )
        )
        with np.errstate(over="ignore"):
            return np.flatnonzero(self.match.faults == 0)[np.abs(ours - theirs) > _SAME_ACTUAL * np.abs(ours)]

    def _notes(self, joined: Table, differing: Rows) -> list[str]:
        table, match, name = self.table, self.match, self.step.other.name
        own_name, is_ours = Input.of(table).name, match.ours >= 0
        matched = words.counted(int(np.count_nonzero(match.faults == 0)), "row")
        notes = [f"Joined with {name} by {self.step.key_text}: {matched} matched."]
        if not self._keeps_rows:
            notes.append(
                f"An actual serves the forecast of each “{self.step.horizon}”, so rows are numbered anew."
            )
        for side, faults in (
            (own_name, match.faults[is_ours & ~np.isin(match.ours, table.rows_without_key)]),
            (name, match.faults[~is_ours]),
        ):
            counts = np.bincount(faults[faults > 0], minlength=_MALFORMED + 1).tolist()
            if parts := [
                f"{words.counted(counts[code], 'row')} {cause}"
                for code, cause in _CAUSES.items()
                if counts[code]
            ]:
                notes.append(f"Skipped from {side}: {words.listed(parts)}.")
        if not is_ours.all():
            first = joined.row_numbers([int(is_ours.argmin())])[0]
            notes.append(f"Rows from {first} on are those of {name} that found no partner.")
        if len(differing) and self.step.actuals:
            row = int(differing[0])
            ours = table.texts(table.column(self.step.actuals[0]), match.ours[[row]])[0].strip()
            theirs = self.other.texts(self.other.column(self.step.actuals[1]), match.theirs[[row]])[0].strip()
            notes.append(
                f"The actuals of {name} differ in {words.counted(len(differing), 'row')}, such as row "
                f"{joined.row_numbers([row])[0]} ({theirs} against {ours}). Those of {own_name} are scored."
            )
        return notes
