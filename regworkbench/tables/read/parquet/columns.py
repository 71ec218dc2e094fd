"""Reading Parquet, within the same limits as other files."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from regworkbench.arrays import PIECE_ROWS
from regworkbench.errors import UserError
from regworkbench.progress import Progress
from regworkbench.tables import arrow, limits
from regworkbench.tables.arrow import Array
from regworkbench.tables.column import DURATION_UNIT, EXACT_WHOLE_NUMBERS
from regworkbench.tables.read.parquet.pandas_periods import period_frequency, period_starts
from regworkbench.tables.values.units import SECONDS_IN
from regworkbench.tables.values.vocabulary import names_a_role

_BATCH_CELLS = 4_000_000
_TICKS_A_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}


@contextmanager
def opened_parquet(file: BinaryIO, damaged: str, parts_a_column: int = 1) -> Iterator[Any]:
    """The file as a `ParquetFile`. Damage found while reading it becomes a `UserError` with that message."""
    try:
        # In nanoseconds, INT96 dates outside 1677 to 2262 would wrap around.
        parquet = pyarrow.parquet.ParquetFile(
            file, pre_buffer=False, page_checksum_verification=True, coerce_int96_timestamp_unit="us"
        )
        metadata = parquet.metadata
        limits.check_shape(metadata.num_rows, len(parquet.schema_arrow) // parts_a_column)
        limits.check_size(
            sum(metadata.row_group(at).total_byte_size for at in range(metadata.num_row_groups))
        )
        yield parquet
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise UserError(damaged) from error


def read_columns(parquet: Any, progress: Progress, most_rows: int = 0) -> list[Array]:
    """Chunked columns, in the file's order. With `most_rows`, only the first ones."""
    schema = parquet.schema_arrow
    total = parquet.metadata.num_rows
    batch_rows = most_rows or min(2 * PIECE_ROWS, _BATCH_CELLS // max(1, len(schema)))
    chunks: list[list[Array]] = [[] for _ in schema]
    rows = size = 0
    for batch in parquet.iter_batches(batch_rows, use_threads=False):
        batch.validate(full=True)
        for column, field, values in zip(chunks, schema, batch.columns, strict=True):
            column.append(_plain(values, field))
            size += column[-1].nbytes
        rows += len(batch)
        if most_rows:
            break
        limits.check_size(size)
        limits.check_memory(size * (total / max(1, rows) - 1) + total * limits.WORKING_BYTES_A_ROW)
        progress(rows / max(1, total))
    columns = (pa.chunked_array(column or [arrow.strings([])]) for column in chunks)
    return [_from_decimals(each) if pa.types.is_decimal(each.type) else each for each in columns]


def unit_of(field: Any) -> str:
    """The unit in which `read_columns` gives this field of the schema, if it has one."""
    return DURATION_UNIT if _is_duration(getattr(field.type, "value_type", field.type), field.name) else ""


def _is_duration(kind: Any, name: str) -> bool:
    return bool(pa.types.is_duration(kind) or (pa.types.is_time(kind) and names_a_role(name)))


def _hours(values: Array) -> Array:
    ticks = values.view(pa.int32() if values.type.bit_width == 32 else pa.int64())
    seconds = arrow.to_numpy(ticks, np.float64) / _TICKS_A_SECOND[values.type.unit]
    return arrow.from_numpy(seconds / SECONDS_IN["hours"], arrow.to_numpy(values.is_valid(), bool))


def _from_decimals(values: Array) -> Array:
    """As numbers, but whole ones as text where a float would lose a digit, as of a long ID."""
    texts = values.cast(pa.string())
    numbers = texts.cast(pa.float64())
    if (np.abs(arrow.to_numpy(numbers, np.float64)) >= EXACT_WHOLE_NUMBERS).any():
        with suppress(pa.ArrowInvalid):
            return values.cast(pa.decimal256(76, 0)).cast(pa.string())
    return numbers


def _described(values: Array) -> list[str]:
    try:
        return ["" if value is None else str(value) for value in values.to_pylist()]
    except (
        ValueError
    ):  # such as nanoseconds within a record, which Python cannot hold; never a number to score
        return [f"({values.type})"] * len(values)


def _plain(values: Array, field: Any) -> Array:
    """As numbers, dates or text, which are all that a `Column` holds. Decimals are left as they are."""
    kind, types = values.type, pa.types
    if (frequency := period_frequency(field)) is not None:
        return period_starts(values, frequency, field.name)
    if types.is_dictionary(kind):
        return _plain(values.dictionary_decode(), field)
    if types.is_decimal(kind):
        return values
    if _is_duration(kind, field.name):
        return _hours(values)
    if types.is_float16(kind):
        return values.cast(pa.float32())
    if types.is_floating(kind) or types.is_integer(kind) or types.is_timestamp(kind) or types.is_date(kind):
        return values
    is_list = types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind)
    if is_list and set(pc.unique(pc.list_value_length(values)).to_pylist()) <= {1, None}:
        return _plain(pc.list_element(values, arrow.from_numpy(np.zeros(1, np.int32))[0]), field)
    try:
        texts = values.cast(pa.string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        texts = arrow.strings(_described(values))
    limits.check_cells(texts)
    return texts
