"""What tells a reader which row is meant, beside its number: its keys, and its cells in the source."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from regworkbench import words
from regworkbench.analysis.results import Results
from regworkbench.arrays import Rows
from regworkbench.tables import arrow

SOURCE_HEADER = "Source cells"


def key_texts(results: Results, rows: Rows) -> dict[str, list[str]]:
    """The cells of these rows in each column that is part of the key."""
    return {key: results.table.texts(key, rows) for key in results.analysis.structure.keys}


def row_names(results: Results, rows: Rows, letters: int | None = None) -> list[str]:
    """Each row's keys on one line, such as "A-17 · 2025-03-01 · lag 2", with each cut to `letters`."""
    return [*arrow.Labels(row_name_array(results, rows, letters))]


def row_name_array(results: Results, rows: Rows, letters: int | None = None) -> arrow.Array:
    """`row_names` as Arrow strings."""
    structure = results.analysis.structure

    def part(key: str) -> arrow.Array:
        texts = arrow.whole(results.table.columns[key].take(rows).text())
        # A bare number does not say that it is a week or a horizon.
        if key in (structure.horizon, structure.period):
            needs_header = arrow.matches(texts, "(?s)." if key == structure.horizon else r"^\p{Nd}+$")
            headed = pc.binary_replace_slice(texts, 0, 0, f"{key} ")
            texts = pc.if_else(arrow.from_numpy(needs_header), headed, texts)
        return (
            arrow.strings([words.shortened(text, letters) for text in texts.to_pylist()])
            if letters
            else texts
        )

    return _joined([*map(part, structure.keys)], " · ", len(rows))


def _joined(columns: Sequence[arrow.Array], separator: str, count: int) -> arrow.Array:
    """For each of `count` rows, those of its texts that are not empty, with `separator` between them."""
    nothing, between = arrow.strings(["", separator])
    joined = pa.repeat(nothing, count)
    for texts in columns:
        are_both = pc.and_(pc.not_equal(joined, nothing), pc.not_equal(texts, nothing))
        joined = pc.binary_join_element_wise(joined, texts, pc.if_else(are_both, between, nothing))
    return joined


def has_source_cells(results: Results) -> bool:
    """Whether the table was rearranged, so that a row's number does not say where its values stand."""
    return any(results.table.columns[name].addresses for name in results.analysis.scored_columns)


def sole_sheet(results: Results) -> str | None:
    """The sheet or file that all source cells are in, if there is just one."""
    found = (results.table.columns[name].addresses for name in results.analysis.scored_columns)
    sheets = {sheet for addresses in found if addresses for sheet in addresses.sheets}
    return sheets.pop() if len(sheets) == 1 else None


def source_cells(results: Results, rows: Rows) -> list[str]:
    """Where each row's actual and shown prediction stand, such as "Review!F12, Review!F13"."""
    return [*arrow.Labels(source_cell_array(results, rows))]


def source_cell_array(results: Results, rows: Rows) -> arrow.Array:
    """`source_cells` as Arrow strings."""
    analysis = results.analysis
    found = (results.table.columns[name].addresses for name in (analysis.actual, analysis.model.column))
    return _joined([arrow.without_nulls(each.take(rows).text()) for each in found if each], ", ", len(rows))
