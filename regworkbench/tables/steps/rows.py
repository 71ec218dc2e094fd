"""Building a step's result from the rows of its input, with their marks, faults and addresses."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from regworkbench import words
from regworkbench.arrays import Rows
from regworkbench.tables import arrow
from regworkbench.tables.addresses import Addresses, stacked_addresses
from regworkbench.tables.column import Column, Faults
from regworkbench.tables.lazy_array import LazyArray
from regworkbench.tables.numbering import Numbering
from regworkbench.tables.table import Table
from regworkbench.tables.values.column_scan import pass_on_scans


def with_addresses(table: Table, names: Iterable[str] | None = None, sheet: str = "") -> dict[str, Column]:
    """The table's columns, of which `names`, or else those of numbers, know where their cells came from."""
    columns = dict(table.columns)
    for name in [name for name in columns if table.kind(name) == "number"] if names is None else names:
        if (column := columns[name]).addresses is None and column.position is not None:
            addresses = Addresses.down(
                sheet or table.options.sheet or table.source.name, column.position, table.numbering
            )
            columns[name] = replace(column, addresses=addresses)
    return columns


def sheet_label(other: Table, table: Table) -> str:
    """How addresses in `table` name the sheet or file of `other`."""
    if not other.options.sheet:
        return other.source.name
    return (
        other.options.sheet if other.source == table.source else f"[{other.source.name}]{other.options.sheet}"
    )


def rearranged(
    table: Table, rows: Rows, columns: Mapping[str, Column], numbering: Numbering | None, *notes: str
) -> Table:
    """A table of `columns`, each of whose rows stems from that one of `rows` of `table`, or from none at −1.

    With no `numbering`, its rows count from 2, as they would under a header in a sheet of their own.
    """
    malformed = np.flatnonzero(np.isin(rows, table.malformed_rows)).tolist()
    return replace(
        table,
        # A cell no longer stands in the row whose number it has, so only `addresses` can place it.
        columns={name: replace(column, position=None) for name, column in columns.items()},
        numbering=numbering or Numbering.counting_from(2, len(rows)),
        marked={mark: np.flatnonzero(np.isin(rows, marked)) for mark, marked in table.marked.items()},
        malformed={row: table.malformed[int(rows[row])] for row in malformed},
        notes=(*table.notes, *filter(None, notes)),
    )


def empty_like(column: Column, length: int) -> Column:
    return Column(pa.chunked_array([pa.nulls(length, column.cells.type)]), column.dialect, unit=column.unit)


def stacked(parts: Sequence[Column]) -> Column:
    """The columns one below another, read in the dialect of the first."""
    if len({part.cells.type for part in parts}) > 1:
        parts = [*map(_as_text, parts)]
    first, lengths = parts[0], [part.row_count for part in parts]
    stored = None
    if any(part.stored is not None for part in parts):
        chunks = (
            [pa.nulls(length, pa.float64())] if part.stored is None else part.stored.chunks
            for part, length in zip(parts, lengths, strict=True)
        )
        stored = pa.chunked_array([chunk for each in chunks for chunk in each], pa.float64())
    cells = LazyArray(arrow.stacked([part.values for part in parts]))
    pass_on_scans([part.cells for part in parts], cells)
    return replace(
        first,
        cells=cells,
        stored=stored,
        faults=_stacked_faults(parts),
        addresses=stacked_addresses([part.addresses for part in parts], lengths),
    )


def _as_text(column: Column) -> Column:
    stored = column.values.cast(pa.float64(), safe=False) if column.is_numeric else column.stored
    return replace(column, cells=LazyArray(column.text()), stored=stored)


def _stacked_faults(parts: Sequence[Column]) -> Faults | None:
    reasons = tuple(dict.fromkeys(reason for part in parts if part.faults for reason in part.faults.reasons))
    codes = [
        np.array([*map(reasons.index, part.faults.reasons)], np.uint8)[part.faults.codes]
        if part.faults
        else np.zeros(part.row_count, np.uint8)
        for part in parts
    ]
    return Faults(np.concatenate(codes), reasons) if reasons else None


def settled(table: Table, name: str, column: Column) -> Column:
    """`column` with the decimal mark and the unit of the table's, since a part of it may not show them."""
    return replace(
        column, dialect=replace(column.dialect, decimal=table.decimal_mark(name)), unit=table.unit(name)
    )


def with_numbers_stored(table: Table, name: str, column: Column) -> Column:
    """`column` with the values of the table's beside its text, so that no dialect can change them."""
    values = table.numbers(name)
    stored = pa.chunked_array([arrow.from_numpy(values, ~np.isnan(values))])
    return replace(column, stored=stored) if column.is_text else column


def quoted_list(names: Sequence[str], most: int = 6) -> str:
    """Such as “a”, “b” and 3 more."""
    more = [f"{words.count(len(names) - most)} more"] if len(names) > most else []
    return words.listed([f"“{words.shortened(name, 40)}”" for name in names[:most]] + more)
