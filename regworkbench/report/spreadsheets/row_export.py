"""Every row with its residual and status, in pieces, for the CSV and Excel writers."""

from dataclasses import replace
from string import whitespace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from regworkbench.analysis.corrections import corrected
from regworkbench.analysis.results import Results, RowStatus
from regworkbench.analysis.skipped import find_skipped
from regworkbench.analysis.wording import effects
from regworkbench.analysis.wording.audit import changes_by_row
from regworkbench.analysis.wording.naming import has_source_cells, source_cell_array
from regworkbench.arrays import Floats, Integers, slices
from regworkbench.report.spreadsheets.pattern import Pattern
from regworkbench.tables import Ambiguous, Table, arrow
from regworkbench.tables.roles.codes import is_code

_CELLS_AT_ONCE, _FEWEST_ROWS = 200_000, 1000
_CODE = Pattern(r"^(0\d+|\d{16,})$", "0", 16)
"""Digits that a spreadsheet would spoil as a number: leading zeros, or more than it keeps."""
_SPOILED_CODE = Pattern(r"^\s*(0\d|\d{11})", f"0{whitespace}", 11)
"""In a column of codes, also digits that would be shown with an exponent."""
_STATUS_NAMES = arrow.strings([status.name.lower() for status in RowStatus])


class Cells(NamedTuple):
    """A cell is its number where that is not NaN, and otherwise its text."""

    numbers: Floats | None
    texts: pa.Array | None


def row_header(results: Results) -> list[str]:
    models = results.analysis.predicted
    residuals = [f"residual: {name}" for name in models] if len(models) > 1 else ["residual"]

    def unlike_the_sources(name: str) -> str:
        return f"{name} (regworkbench)" if name in results.table.names else name

    extras = {"correction": results.analysis.corrections, "source cells": has_source_cells(results)}
    present = [name for name, is_present in extras.items() if is_present]
    first, *last = map(unlike_the_sources, [results.row_word, *residuals, "status", "reason", *present])
    return [first, *results.table.names, *last]


class RowExport:
    """The columns that `row_header` names. Several threads may each ask for a piece at once."""

    def __init__(self, results: Results) -> None:
        table, scored = results.table, results.analysis.scored_columns
        self._results = results
        self._numbers = {name: _numbers(table, name, name in scored) for name in table.names}
        self._numbers |= corrected(
            {name: table.numbers(name) for name in results.values}, results.corrections
        )
        self._corrections = changes_by_row(results)
        self._skipped = find_skipped(results)
        self._has_source_cells = has_source_cells(results)

    def parts(self) -> list[slice]:
        table = self._results.table
        return [*slices(table.row_count, max(_FEWEST_ROWS, _CELLS_AT_ONCE // len(table.names)))]

    def piece(self, part: slice) -> list[Cells]:
        results, rows = self._results, np.arange(part.start, part.stop)
        statuses = results.statuses(rows)
        errors = (results.basis.errors(model, part) for model in range(len(results.analysis.models)))
        texts = [_STATUS_NAMES.take(arrow.from_numpy(statuses)), self._reasons(part, statuses)]
        if self._corrections:
            texts.append(arrow.strings([self._corrections.get(row, "") for row in rows.tolist()]))
        if self._has_source_cells:
            texts.append(source_cell_array(results, rows))
        return [
            Cells(results.table.row_numbers(rows).astype(float), None),
            *(self._column_cells(name, part) for name in results.table.names),
            *(Cells(np.where(np.isfinite(each), each, np.nan), None) for each in errors),
            *(Cells(None, each) for each in texts),
        ]

    def _column_cells(self, name: str, part: slice) -> Cells:
        column, numbers = self._results.table.columns[name], self._numbers[name]
        texts = arrow.whole(replace(column, cells=column.values[part]).text())
        if numbers is None or name in self._results.analysis.scored_columns:
            return Cells(None if numbers is None else numbers[part], texts)
        return Cells(np.where(_CODE.matches(texts), np.nan, numbers[part]), texts)

    def _reasons(self, part: slice, statuses: Integers) -> pa.Array:
        """Why each row is filtered out, excluded or skipped; the last of these that applies."""
        analysis, skipped = self._results.analysis, self._skipped
        reasons = ["", effects.filter_text(analysis)]
        codes = (statuses == RowStatus.FILTERED).astype(np.int32)
        found = slice(*analysis.exclusions.rows.searchsorted([part.start, part.stop]))
        excluded = analysis.exclusions.rows[found] - part.start
        codes[excluded] = len(reasons) + np.arange(len(excluded))
        reasons += analysis.exclusions.reasons[found].tolist()
        found = slice(*skipped.rows.searchsorted([part.start, part.stop]))
        codes[skipped.rows[found] - part.start] = len(reasons) + skipped.codes[found]
        return arrow.strings([*reasons, *skipped.reasons]).take(arrow.from_numpy(codes))


def _numbers(table: Table, name: str, scored: bool) -> Floats | None:
    """None for a column that is written as text."""
    if not scored and is_code(table, name):
        pieces = arrow.pieces(table.cells(name))
        if any(_SPOILED_CODE.matches(piece).any() for _, piece in pieces):
            return None
    try:
        return table.numbers(name) if scored or table.kind(name) == "number" else None
    except Ambiguous:
        return None
