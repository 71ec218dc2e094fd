"""The numbers that an analysis rests on, and which rows may be scored, before any exclusion."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from regworkbench import words
from regworkbench.analysis.choices import Analysis
from regworkbench.analysis.cleaning.blanks import own_codes, with_blanks_as_zero
from regworkbench.analysis.cleaning.mixed_units import in_one_scale, other_currencies, pooled_currencies
from regworkbench.analysis.cleaning.placeholders import closing_zeros, missing_codes
from regworkbench.analysis.cleaning.suspects import Suspects, marked_rows
from regworkbench.analysis.corrections import corrected
from regworkbench.analysis.exclusions import BLOCK_ROWS, NO_ROWS, Exclusions
from regworkbench.arrays import Floats, Mask, Rows
from regworkbench.cache import Cache
from regworkbench.errors import UserError
from regworkbench.progress import Progress
from regworkbench.tables import Guess, Table

_ORDINARY_WEIGHT_BITS = 64
_LARGEST_WEIGHT_BITS = 256
"""Leaves room below for the other weights, which count alone once the largest is excluded."""


@dataclass(frozen=True, eq=False)
class Basis:
    """Every array has one entry for each row of the table."""

    actual: Floats
    predicted: tuple[Floats, ...]
    weights: Floats | None
    wanted: Mask
    """The rows that would be scored if every model had a prediction for them."""
    usable: Mask
    """Not skipped: the actual, every model and the weight are measurements."""
    eligible: Mask
    """Usable and inside the filter."""
    usable_count: int
    eligible_count: int
    set_aside: tuple[Suspects, ...]
    """Rows that are skipped although they hold numbers."""
    guesses: tuple[Guess, ...]
    cache: Cache = field(default_factory=Cache, init=False)
    """For work that a click leaves valid."""

    @property
    def block_count(self) -> int:
        return -(-len(self.actual) // BLOCK_ROWS)

    def kept_in(self, block: int, exclusions: Exclusions) -> Rows | slice:
        """The rows used within one block; a slice, which costs no copy, when that is all of them."""
        start = block * BLOCK_ROWS
        span = slice(start, min(start + BLOCK_ROWS, len(self.actual)))
        if not exclusions and self.eligible_count == len(self.actual):
            return span
        kept = self.eligible[span].copy()
        kept[exclusions.in_block(block).rows - start] = False
        return span if kept.all() else np.flatnonzero(kept) + start

    def errors(self, model: int, rows: Rows | Mask | slice) -> Floats:
        """Actual − predicted."""
        with np.errstate(over="ignore"):
            return self.actual[rows] - self.predicted[model][rows]


def basis_key(analysis: Analysis) -> tuple[object, ...]:
    """Analyses with equal keys have the same basis."""
    return (
        analysis.scored_columns,
        analysis.weight_column,
        analysis.filters,
        analysis.overrides,
        analysis.missing_codes,
        tuple((each.row, each.column, each.value) for each in analysis.corrections),
    )


def make_basis(table: Table, analysis: Analysis, progress: Progress) -> Basis:
    """Read the scored columns and decide which rows are usable. Raises `UserError` if none is."""
    for done, name in enumerate(analysis.scored_columns):
        progress(done / len(analysis.scored_columns))
        values = table.numbers(name)
        if np.isnan(values[0]) and np.isnan(values).all():
            (why,) = table.why_unusable(name, np.array([0]))
            raise UserError(f"The column “{name}” holds no numbers. Its first row: {why}")
    inside = np.ones(table.row_count, bool)
    for condition in analysis.filters:
        inside &= condition.matches(table)
    columns, suspects, guesses = _measurements(table, analysis, inside)
    set_aside = tuple(each for each in suspects if each.are_skipped(analysis))

    weights = table.numbers(analysis.weight_column) if analysis.weight_column else None
    wanted = ~np.isnan(columns[analysis.actual])
    if weights is not None:
        wanted &= weights >= 0
    wanted[_whole_rows(set_aside)] = False
    usable = wanted.copy()
    for name in analysis.predicted:
        usable &= ~np.isnan(columns[name])
    if not usable.any():
        names = words.listed([f"“{name}”" for name in analysis.scored_columns])
        raise UserError(f"No row has a usable number in each of {names}.")
    eligible = usable & inside if analysis.filters else usable
    if not eligible.any():
        raise UserError(f"No usable row is left where {words.listed([*map(str, analysis.filters)])}.")
    wanted &= inside
    return Basis(
        columns[analysis.actual],
        tuple(columns[name] for name in analysis.predicted),
        None if weights is None else _of_ordinary_size(weights, eligible),
        wanted,
        usable,
        eligible,
        int(np.count_nonzero(usable)),
        int(np.count_nonzero(eligible)),
        set_aside,
        (
            *guesses,
            *(each.guess(analysis) for each in suspects if _can_be_scored(each, table, analysis)),
            *pooled_currencies(table, eligible),
        ),
    )


def _measurements(
    table: Table, analysis: Analysis, inside: Mask
) -> tuple[dict[str, Floats], list[Suspects], list[Guess]]:
    """The actual and predicted columns, in one scale and with NaN for each placeholder that is skipped.

    Also returns every doubt about rows, and the guesses on how the numbers read.
    """
    columns = {name: table.numbers(name) for name in (analysis.actual, *analysis.predicted)}
    suspects = [*marked_rows(table)]
    not_data = np.concatenate([table.rows_marked("total"), table.rows_marked("comment")])

    def add(found: list[Suspects]) -> None:
        for each in found:
            put_right = [one.row for one in analysis.corrections if one.column == each.column]
            rows = each.rows[~np.isin(each.rows, put_right)]
            if len(rows):
                suspects.append(replace(each, rows=rows.astype(np.int64)))
            if each.column and each.are_skipped(analysis):
                columns[each.column] = _blanked(columns[each.column], each.rows)

    columns, blanks = with_blanks_as_zero(table, analysis, columns)
    add([*own_codes(analysis, columns)])
    add([*missing_codes(table, columns, not_data)])
    actual = _blanked(columns[analysis.actual], not_data)
    add([*closing_zeros(table, analysis.actual, actual, columns[analysis.predicted[0]])])
    add([*other_currencies(table, analysis, [*columns], inside)])
    scaled, guesses = in_one_scale(table, analysis, columns)
    marks = [guess for name in analysis.scored_columns if (guess := table.decimal_guess(name))]
    return corrected(scaled, analysis.corrections), suspects, marks + blanks + guesses


def _can_be_scored(suspects: Suspects, table: Table, analysis: Analysis) -> bool:
    """Otherwise the rows are skipped in any case, and there is no guess to take back."""
    has_numbers = [~np.isnan(table.numbers(name)[suspects.rows]) for name in analysis.scored_columns]
    return bool(suspects.column or np.all(has_numbers, axis=0).any())


def _blanked(values: Floats, rows: Rows) -> Floats:
    if not len(rows):
        return values
    values = values.copy()
    values[rows] = np.nan
    return values


def _whole_rows(set_aside: tuple[Suspects, ...]) -> Rows:
    """Those that no model could be scored on, whatever it predicts."""
    return np.concatenate([NO_ROWS, *(each.rows for each in set_aside if each.column is None)])


def _of_ordinary_size(weights: Floats, eligible: Mask) -> Floats:
    """Only their ratios matter, so weights whose sums would overflow are scaled, exactly, by a power of 2."""
    bits = math.frexp(weights.max(where=eligible, initial=0))[1]
    if abs(bits) <= _ORDINARY_WEIGHT_BITS:
        return weights
    with np.errstate(over="ignore"):
        return np.ldexp(weights, _LARGEST_WEIGHT_BITS - bits)
