"""All that a table is, apart from its cells, in a form that JSON can hold."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from regworkbench.tables.column import Dialect
from regworkbench.tables.options import ReadOptions
from regworkbench.tables.origin import Joined, Source, Widened

if TYPE_CHECKING:
    from regworkbench.tables.table import Table


@dataclass(frozen=True)
class ColumnDescription:
    name: str
    dialect: Dialect
    unit: str
    fault_reasons: tuple[str, ...]


@dataclass(frozen=True)
class TableDescription:
    source: Source
    options: ReadOptions
    asked: ReadOptions
    row_count: int
    columns: tuple[ColumnDescription, ...]
    total_rows: tuple[int, ...]
    notes: tuple[str, ...]
    # JSON could not tell the two kinds of recipe apart in one field.
    widened: Widened | None
    joined: Joined | None


def describe(table: Table) -> TableDescription:
    columns = tuple(
        ColumnDescription(name, column.dialect, column.unit, column.faults.reasons if column.faults else ())
        for name, column in table.columns.items()
    )
    return TableDescription(
        table.source,
        table.options,
        table.asked,
        table.row_count,
        columns,
        tuple(table.total_rows.tolist()),
        table.notes,
        table.recipe if isinstance(table.recipe, Widened) else None,
        table.recipe if isinstance(table.recipe, Joined) else None,
    )
