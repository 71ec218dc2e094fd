"""A table as a saved project holds it: its cells as Parquet, and the rest as a `TableDescription`.

The Parquet columns are `row`, `malformed`, and for the table's column 0: `0`, with `0 stored`,
`0 faults` and `0 addresses` where it has them.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import IO, Any, BinaryIO

import numpy as np
import pyarrow as pa

from regworkbench.arrays import PIECE_ROWS
from regworkbench.errors import UserError
from regworkbench.progress import Progress, no_progress
from regworkbench.tables import arrow, limits
from regworkbench.tables.addresses import Addresses
from regworkbench.tables.arrow import Array
from regworkbench.tables.column import Column, Dialect, Faults, Role
from regworkbench.tables.guess import Guess
from regworkbench.tables.numbering import Numbering
from regworkbench.tables.options import ReadOptions
from regworkbench.tables.origin import Mark, Source
from regworkbench.tables.table import Step, Table

_DAMAGED = "The table in this project is damaged."
_GROUP_CELLS, _FEWEST_GROUP_ROWS = 2_000_000, 2000
_MOST_PARTS_A_COLUMN = 6
_CELLS_WORTH_SENDING = 20_000_000
"""Below this a small file matters more, and above it a quick save."""


@dataclass(frozen=True)
class ColumnDescription:
    name: str
    dialect: Dialect
    unit: str
    fault_reasons: tuple[str, ...]
    position: int | None = None
    role: Role | None = None
    sheets: tuple[str, ...] = ()
    """Those that its addresses name."""


@dataclass(frozen=True)
class TableDescription:
    """All that a table is, apart from its cells."""

    source: Source
    options: ReadOptions
    asked: ReadOptions
    row_count: int
    columns: tuple[ColumnDescription, ...]
    marked: dict[Mark, tuple[int, ...]]
    notes: tuple[str, ...]
    guesses: tuple[Guess, ...]
    steps: tuple[Step, ...]

    def with_paths(self, path_of: Callable[[Source], str]) -> "TableDescription":
        """With each source at the path that `path_of` gives for it."""

        def located(source: Source) -> Source:
            return replace(source, path=path_of(source))

        steps = (
            step.with_inputs(lambda each: replace(each, source=located(each.source))) for step in self.steps
        )
        return replace(self, source=located(self.source), steps=tuple(steps))


def describe(table: Table) -> TableDescription:
    columns = tuple(
        ColumnDescription(
            name,
            column.dialect,
            column.unit,
            column.faults.reasons if column.faults else (),
            column.position,
            column.role,
            column.addresses.sheets if column.addresses else (),
        )
        for name, column in table.columns.items()
    )
    marked = {mark: tuple(rows.tolist()) for mark, rows in table.marked.items()}
    return TableDescription(
        table.source,
        table.options,
        table.asked,
        table.row_count,
        columns,
        marked,
        table.notes,
        table.guesses,
        table.steps,
    )


def write_parquet(table: Table, file: IO[bytes], progress: Progress = no_progress) -> None:
    """`file` need not be seekable, and stays open."""
    import pyarrow.parquet

    parts = _parts(table)
    schema = pa.schema(
        [
            ("row", pa.int64()),
            ("malformed", pa.string()),
            *((name, part.type) for name, part in parts.items()),
        ]
    )
    malformed = arrow.strings([table.malformed[row] for row in table.malformed_rows.tolist()])
    step = max(_FEWEST_GROUP_ROWS, _GROUP_CELLS // len(schema))
    options = {
        "compression": "zstd" if table.row_count * len(parts) < _CELLS_WORTH_SENDING else "lz4",
        "use_dictionary": False,
        "column_encoding": {"row": "DELTA_BINARY_PACKED"},
        "write_batch_size": PIECE_ROWS,
        "write_statistics": False,
        "write_page_checksum": True,
    }
    with pyarrow.parquet.ParquetWriter(_KeptOpen(file), schema, **options) as writer:
        for start in range(0, table.row_count, step):
            progress(start / table.row_count)
            rows = np.arange(start, min(start + step, table.row_count))
            places = arrow.from_numpy(
                table.malformed_rows.searchsorted(rows), np.isin(rows, table.malformed_rows)
            )
            cells = [part.slice(start, step) for part in parts.values()]
            columns = [arrow.from_numpy(table.row_numbers(rows)), malformed.take(places), *cells]
            writer.write_table(pa.Table.from_arrays(columns, schema=schema))
    progress(1)


class _KeptOpen:
    """Gives Arrow the position that a zip member cannot tell."""

    closed = False

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._position = file, 0

    def write(self, data: bytes) -> int:
        self._position += len(data)
        return self._file.write(data)

    def tell(self) -> int:
        return self._position


def _parts(table: Table) -> dict[str, Array]:
    parts = {}
    for position, column in enumerate(table.columns.values()):
        parts[f"{position}"] = column.values
        if column.stored is not None:
            parts[f"{position} stored"] = column.stored
        if column.faults:
            parts[f"{position} faults"] = arrow.from_numpy(column.faults.codes)
        if column.addresses:
            parts[f"{position} addresses"] = column.addresses.codes
    return parts


@limits.within_memory()
def read_stored(description: TableDescription, file: BinaryIO, progress: Progress = no_progress) -> Table:
    """`file` must be seekable."""
    from regworkbench.tables.read.parquet.columns import opened_parquet, read_columns

    limits.check_shape(description.row_count, len(description.columns))
    with opened_parquet(file, _DAMAGED, _MOST_PARTS_A_COLUMN) as parquet:
        _require(parquet.metadata.num_rows == description.row_count > 0)
        parts = dict(zip(parquet.schema_arrow.names, read_columns(parquet, progress), strict=True))
    _require(all(len(part) == description.row_count for part in parts.values()))
    numbers = arrow.to_numpy(_part(parts, "row", pa.int64()), np.int64)
    _require(numbers[0] > 0 and numbers[-1] < 2**40 and (numbers[1:] > numbers[:-1]).all())
    texts = _part(parts, "malformed", pa.string())
    malformed_rows = np.flatnonzero(arrow.to_numpy(texts.is_valid(), bool)).tolist()
    columns = {
        column.name: _column(column, position, parts) for position, column in enumerate(description.columns)
    }
    _require(len(columns) == len(description.columns) > 0 and all(map(str.strip, columns)) and not parts)
    for rows in description.marked.values():
        _require(list(rows) == sorted(set(rows)) and all(0 <= row < description.row_count for row in rows))
    return Table(
        description.source,
        columns,
        Numbering.of(numbers),
        description.options,
        description.asked,
        {mark: np.array(rows, np.int64) for mark, rows in description.marked.items()},
        dict(zip(malformed_rows, texts.drop_null().to_pylist(), strict=True)),
        description.notes,
        description.guesses,
        description.steps,
    )


def _column(description: ColumnDescription, position: int, parts: dict[str, Array]) -> Column:
    _require(description.dialect.decimal in (None, ".", ","))
    has_stored = f"{position} stored" in parts
    stored = _part(parts, f"{position} stored", pa.float64()) if has_stored else None
    faults = None
    if reasons := description.fault_reasons:
        faults = Faults(arrow.to_numpy(_part(parts, f"{position} faults", pa.uint8()), np.uint8), reasons)
        _require(faults.codes.max() < len(reasons) < 100)
    values = _part(parts, f"{position}", pa.string() if has_stored else None)
    addresses = None
    if description.sheets:
        addresses = Addresses.of(description.sheets, _part(parts, f"{position} addresses", pa.int64()))
        _require(addresses.is_valid)
    return Column(
        values,
        description.dialect,
        stored,
        faults,
        description.unit,
        description.position,
        addresses,
        description.role,
    )


def _part(parts: dict[str, Array], name: str, kind: Any) -> Array:
    """Takes it out of `parts`, so that any left over show that the description is another table's."""
    _require(name in parts and (kind is None or parts[name].type == kind))
    return parts.pop(name)


def _require(condition: bool | np.bool_) -> None:
    if not condition:
        raise UserError(_DAMAGED)
