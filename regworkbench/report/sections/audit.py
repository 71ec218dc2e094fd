"""What was excluded, corrected and skipped, in a report. These are always rows of the source."""

from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from regworkbench import words
from regworkbench.analysis.results import Results
from regworkbench.analysis.skipped import find_skipped
from regworkbench.analysis.wording import effects
from regworkbench.analysis.wording.audit import changes, rows_of, value_text
from regworkbench.analysis.wording.naming import (
    SOURCE_HEADER,
    has_source_cells,
    key_texts,
    sole_sheet,
    source_cells,
)
from regworkbench.arrays import Rows
from regworkbench.report.elements import (
    Cell,
    Element,
    Listing,
    Number,
    Text,
    count_cell,
    number_cell,
)

_SKIPPED_NAMED = 6


def _row_listing(
    results: Results,
    rows: Rows,
    columns: Mapping[str, Sequence[Cell]],
    figures: Collection[str] = (),
    cells: Sequence[str] | None = None,
    is_read: bool = True,
) -> Listing:
    """`columns`, after each row's number, keys and source cells. `figures` are the headers of the numbers.

    `cells` are the source cells, if not those of the actual and the shown prediction. A listing that
    `is_read`, and not worked on in a spreadsheet, names their sheet in the header where they share one.
    """
    names: list[tuple[str, Sequence[Cell]]] = [
        ("Row", [Number(number, str(number)) for number in results.table.row_numbers(rows).tolist()]),
        *key_texts(results, rows).items(),
    ]
    if has_source_cells(results):
        found = source_cells(results, rows) if cells is None else cells
        sheet = sole_sheet(results) if is_read else None
        short = [each.replace(f"{sheet}!", "") for each in found] if sheet else found
        names.append((f"Cells in {sheet}" if sheet else SOURCE_HEADER, short))
    header, values = zip(*names, *columns.items(), strict=True)
    places = [place for place, name in enumerate(columns, len(names)) if name in figures]
    return Listing(header, [*zip(*values, strict=True)], places)


def exclusion_listing(results: Results, part: slice, is_read: bool = False) -> Listing:
    rows = results.analysis.exclusions.rows[part]
    figures = {
        header: [*map(number_cell, values)]
        for header, values in zip(("Actual", "Predicted", "Error"), _values(results, rows), strict=True)
    }
    figures[effects.SHARE_HEADER] = [
        Number(share, text) if (text := effects.share_text(share)) else ""
        for share in effects.error_shares(results.unexcluded, rows).tolist()
    ]
    reasons = effects.exclusion_reasons(results, part, "No reason given")
    return _row_listing(results, rows, {**figures, "Reason": reasons}, figures, is_read=is_read)


def correction_listing(results: Results, is_read: bool = False) -> Listing:
    def cell(value: float | str) -> Cell:
        return value_text(value) if isinstance(value, str) else Number(value, value_text(value))

    corrected = changes(results)
    columns: dict[str, Sequence[Cell]] = {
        "Column": [each.column for each in corrected],
        "Was": [cell(each.was) for each in corrected],
        "Now": [cell(each.now) for each in corrected],
        "Reason": [each.reason_text("No reason given") for each in corrected],
    }
    cells = [results.table.addresses(each.column, [each.row])[0] for each in corrected]
    return _row_listing(results, rows_of(corrected), columns, ("Was", "Now"), cells, is_read)


def _values(results: Results, rows: Rows) -> list[list[float]]:
    return [
        each.tolist() for each in (results.basis.actual[rows], results.predicted[rows], results.errors(rows))
    ]


def excluded(results: Results, most: int, rest_are: str) -> Iterator[Element]:
    total = len(results.analysis.exclusions)
    yield Text(f"Excluded rows ({words.count(total)})", "heading")
    if not total:
        yield Text("No rows were excluded.")
    elif most:
        yield exclusion_listing(results, slice(most), is_read=True)
    if total > most:
        yield Text(f"{words.count(total - most)} more are not listed here. {rest_are}" if most else rest_are)


def corrected(results: Results) -> Iterator[Element]:
    if corrections := results.analysis.corrections:
        yield Text(f"Corrected values ({words.count(len(corrections))})", "heading")
        yield correction_listing(results, is_read=True)


def skipped(results: Results) -> Iterator[Element]:
    if not results.counts.skipped:
        return

    def first_few(rows: Rows) -> str:
        numbers = ", ".join(map(str, results.table.row_numbers(rows[:_SKIPPED_NAMED])))
        return f"{numbers}, …" if len(rows) > _SKIPPED_NAMED else numbers

    yield Text(f"Skipped rows ({words.count(results.counts.skipped)})", "heading")
    groups = find_skipped(results).by_reason()
    rows: list[list[Cell]] = [[reason, count_cell(len(found)), first_few(found)] for reason, found in groups]
    yield Listing(["Reason", "Rows", "Row numbers"], rows, [1])
    if results.analysis.structure.keys or has_source_cells(results):
        named = np.concatenate([found[:_SKIPPED_NAMED] for _, found in groups])
        reasons = [reason for reason, found in groups for _ in found[:_SKIPPED_NAMED]]
        yield _row_listing(results, named, {"Reason": reasons})
        if rest := results.counts.skipped - len(named):
            yield Text(f"The CSV of every row names the other {words.count(rest)}.", "quiet")
