"""Passing data between Arrow, numpy and Python.

pyarrow's own converters (`pa.array`, `pa.scalar`, `to_numpy`, a Python value given to a compute
function) import pandas, which takes longer than reading a million rows. These do not.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, overload

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from regworkbench.arrays import PIECE_ROWS, Floats, Integers, Mask, first_seen_codes, running_count, slices

Array = Any
"""A `pa.Array`, or a `pa.ChunkedArray` where a function says so. pyarrow has no type information."""

Bytes = NDArray[np.uint8]

_SLOTS_FOR_A_ROW = 4
_SAMPLED, _FEW_REPEATS = 4096, 0.05
"""Where a sample of this size has more than this share of repeats, hashing beats sorting."""
_FEW_ROWS = 20
"""Up to one row in this many, taking them from each chunk beats copying all."""
_SHORT_CHUNK = PIECE_ROWS // 8
_MOST_TEXT = 2**31 - 1
"""The bytes that one string array can hold."""


def from_numpy(values: NDArray[Any], valid: Mask | None = None) -> Array:
    """Shares the memory of `values` where it can."""
    data = (
        _bits(values) if values.dtype == bool else pa.py_buffer(np.ascontiguousarray(values).view(np.uint8))
    )
    buffers = [None if valid is None else _bits(valid), data]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def _bits(mask: Mask) -> Any:
    return pa.py_buffer(np.packbits(mask, bitorder="little"))


def to_numpy(array: Array, dtype: Any, missing: float = 0) -> NDArray[Any]:
    """An array or chunked array as `dtype`, with `missing` for nulls. It may be a read-only view."""
    if dtype is bool:
        return to_numpy(array, np.uint8, missing).view(bool)
    if not len(array):
        return np.empty(0, dtype)
    array = whole(array.cast(pa.from_numpy_dtype(dtype), safe=False))
    values = np.frombuffer(array.buffers()[1], dtype, array.offset + len(array))[array.offset :]
    values.flags.writeable = False
    return np.where(to_numpy(array.is_valid(), bool), values, dtype(missing)) if array.null_count else values


def whole(array: Array) -> Array:
    """A chunked array as one array."""
    if not isinstance(array, pa.ChunkedArray):
        return array
    return (
        array.chunk(0)
        if array.num_chunks == 1
        else pa.concat_arrays(array.chunks or [pa.nulls(0, array.type)])
    )


def strings(texts: Sequence[str] | Sequence[bytes]) -> Array:
    encoded = [text.encode(errors="replace") if isinstance(text, str) else text for text in texts]
    return from_bytes(offsets_of(np.fromiter(map(len, encoded), np.int32, len(encoded))), b"".join(encoded))


def offsets_of(lengths: Integers) -> Integers:
    offsets = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def from_bytes(offsets: Integers, data: Bytes | bytes, valid: Mask | None = None) -> Array:
    buffers = [None if valid is None else _bits(valid), pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def to_bytes(texts: Array) -> tuple[Integers, Bytes]:
    """Where each text starts, counted from 0, and the bytes of them all. A null may have bytes too."""
    _, starts, data = texts.buffers()
    offsets = np.frombuffer(starts, np.int32, len(texts) + 1, 4 * texts.offset)
    used = np.frombuffer(data or b"", np.uint8)[offsets[0] : offsets[-1]]
    return (offsets - offsets[0] if offsets[0] else offsets), used


def without_nulls(texts: Array) -> Array:
    return pc.coalesce(texts, strings([""])[0]) if texts.null_count else texts


def is_blank(texts: Array) -> Mask:
    trimmed = pc.utf8_trim_whitespace(texts)
    return np.asarray(to_numpy(pc.binary_length(trimmed), np.int32) == 0)


def matches(texts: Array, pattern: str) -> Mask:
    return to_numpy(pc.match_substring_regex(texts, pattern), bool)


def pieces(chunked: Array) -> Iterator[tuple[slice, Array]]:
    """A chunked array in parts that fit the processor's cache, each with the rows that it covers."""
    start = 0
    for chunk in chunked.chunks:
        for offset in range(0, len(chunk), PIECE_ROWS):
            piece = chunk.slice(offset, PIECE_ROWS)
            yield slice(start, start + len(piece)), piece
            start += len(piece)


def stacked(parts: Sequence[Array]) -> Array:
    """Chunked arrays of one type, one after another. Short chunks are merged, as each costs time to visit."""
    chunked = pa.chunked_array([chunk for part in parts for chunk in part.chunks], parts[0].type)
    are_short = len(chunked) < _SHORT_CHUNK * chunked.num_chunks
    return pa.chunked_array([whole(chunked)]) if are_short and chunked.nbytes < _MOST_TEXT else chunked


def take(chunked: Array, rows: Integers) -> Array:
    """Those rows of a chunked array, with null where a row is -1."""
    if len(chunked) > max(PIECE_ROWS, len(rows) * _FEW_ROWS) and len(rows) and chunked.num_chunks > 1:
        return pa.chunked_array([_take_by_chunk(chunked, rows)])
    indices = from_numpy(rows, rows >= 0)
    if chunked.type != pa.string() or len(rows) < PIECE_ROWS:
        return chunked.take(indices)
    source = whole(chunked if chunked.nbytes < _MOST_TEXT else chunked.cast(pa.large_string()))
    parts = (source.take(part).cast(pa.string()) for _, part in pieces(pa.chunked_array([indices])))
    return pa.chunked_array(list(parts), pa.string())


def _take_by_chunk(chunked: Array, rows: Integers) -> Array:
    """Arrow's own take first copies every chunk into one."""
    chunks, real = chunked.chunks, np.maximum(rows, 0)
    starts = np.cumsum([0, *map(len, chunks)])
    found, places, done = [], np.empty(len(rows), np.int64), 0
    for index, own in rows_by_code(starts.searchsorted(real, "right") - 1):
        found.append(chunks[index].take(from_numpy(real[own] - starts[index])))
        places[own] = np.arange(done, done := done + len(own))
    return pa.concat_arrays(found).take(from_numpy(places, rows >= 0))


def rows_by_code(codes: Integers) -> Iterator[tuple[int, Integers]]:
    """Each of some small codes from 0 that occurs, with its rows in order."""
    counts = np.bincount(codes)
    order = np.argsort(codes.astype(np.min_scalar_type(len(counts))), kind="stable")
    ends = counts.cumsum()
    for code in np.flatnonzero(counts).tolist():
        yield code, order[ends[code] - counts[code] : ends[code]]


def encoded(array: Array) -> tuple[Integers, Array]:
    """A code per row, and the distinct values in order of first appearance."""
    if pa.types.is_signed_integer(array.type) and len(array) and not array.null_count:
        values = to_numpy(array, np.int64)
        # Hashing a million different keys is ten times slower than looking them up by their value.
        if (slots := _close_together(values)) is not None:
            codes, firsts = first_seen_codes(slots)
            return codes, from_numpy(values[firsts]).cast(array.type)
    coded = pc.dictionary_encode(array, null_encoding="encode")
    chunks = coded.chunks if isinstance(coded, pa.ChunkedArray) else [coded]
    codes = to_numpy(pa.chunked_array([chunk.indices for chunk in chunks], pa.int32()), np.int32)
    return codes, chunks[-1].dictionary if chunks else pa.nulls(0, array.type)


def _close_together(values: Integers) -> Integers | None:
    """Numbers with few gaps, equal where `values` are. None where hashing would be the quicker way."""
    lowest = int(values.min())
    span = int(values.max()) - lowest
    if span < _SLOTS_FOR_A_ROW * len(values):
        return values
    if len(values) < PIECE_ROWS or span.bit_length() + len(values).bit_length() > 63:
        return None
    sample = np.sort(values[:: len(values) // _SAMPLED])
    if np.mean(sample[1:] == sample[:-1]) > _FEW_REPEATS:
        return None
    in_order, rows = sorted_with_rows(values - lowest)
    ranks = np.zeros(len(values), np.int32)
    ranks[rows[1:]] = running_count(in_order[1:] != in_order[:-1])
    return ranks


def sorted_with_rows(values: Integers) -> tuple[Integers, Integers]:
    """The values in a stable sort's order, and their rows. A value and its row must fit into 63 bits."""
    row_bits = len(values).bit_length()
    keys = np.left_shift(values, row_bits, dtype=np.int64)
    keys |= np.arange(len(values), dtype=np.int32)
    keys.sort()
    rows = np.bitwise_and(keys, (1 << row_bits) - 1, dtype=np.int32, casting="unsafe")
    return np.right_shift(keys, row_bits, out=keys), rows


def tidy_categories(texts: Array) -> tuple[Integers, Array]:
    """Like `encoded`, but spaces around a text and the way its accents are stored make no difference."""
    codes, typed = encoded(texts)
    labels = pc.utf8_normalize(pc.utf8_trim_whitespace(typed), "NFC")
    if labels.equals(typed):
        return codes, labels
    merged, labels = encoded(labels)
    return merged[codes], labels


class Labels(Sequence[str]):
    """Arrow strings that become Python's only when looked at."""

    def __init__(self, array: Array) -> None:
        self.array = array

    def __len__(self) -> int:
        return len(self.array)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> Any:
        return list(Labels(self.array[index])) if isinstance(index, slice) else self.array[index].as_py()

    def __iter__(self) -> Iterator[str]:
        for _, piece in pieces(pa.chunked_array([self.array])):
            yield from piece.to_pylist()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)


def order_of(values: NDArray[Any], falling: bool = False) -> Integers:
    """A stable sort's order, with NaN and NaT last."""
    if values.dtype == np.float64:
        return _order_of_floats(values, falling)
    array = (
        from_numpy(values.view(np.int64), ~np.isnat(values))
        if values.dtype.kind == "M"
        else from_numpy(values)
    )
    order = pc.array_sort_indices(array, "descending" if falling else "ascending")
    return to_numpy(order, np.uint64).view(np.int64)


def _order_of_floats(values: Floats, falling: bool) -> Integers:
    """numpy sorts values many times faster than it orders them, so each carries its row in its last bits."""

    def comparable(some: Floats) -> Floats:
        """Rising, with one kind of zero and one of NaN."""
        return np.where(np.isnan(some), np.nan, 0 - some if falling else some + 0)

    row_bits, keys = (1 << len(values).bit_length()) - 1, np.empty(len(values), np.int64)
    for piece in slices(len(values)):
        bits = comparable(values[piece]).view(np.int64)
        bits ^= (bits >> 63) & np.iinfo(np.int64).max
        keys[piece] = bits & ~row_bits | np.arange(piece.start, piece.stop)
    keys.sort()
    # Only values that differ in just those last bits can still be out of order.
    is_close = np.zeros(len(keys), bool)
    for start in range(0, len(keys), PIECE_ROWS):
        part, marks = (each[start : start + PIECE_ROWS + 1] for each in (keys, is_close))
        is_same = ((part[1:] ^ part[:-1]) & ~row_bits) == 0
        marks[1:] |= is_same
        marks[:-1] |= is_same
    keys &= row_bits
    close = keys[is_close]
    keys[is_close] = close[np.argsort(comparable(values[close]), kind="stable")]
    return keys


def blank_rows(columns: Iterable[Array], count: int) -> Integers:
    """The rows that are blank in all of these chunked text columns."""
    rows = None
    for column in columns:
        rows = _maybe_blank(column) if rows is None else rows
        if len(rows):
            rows = rows[is_blank(column.take(from_numpy(rows)))]
        if not len(rows):
            break
    return np.arange(count) if rows is None else rows


def _maybe_blank(texts: Array) -> Integers:
    """Judged by the first byte alone, which is several times quicker than trimming."""
    offsets, data = to_bytes(whole(texts))
    if not len(data):
        return np.arange(len(texts))
    first = data.take(offsets[:-1], mode="clip").view(np.int8)
    return np.flatnonzero((first <= ord(" ")) | (offsets[1:] == offsets[:-1]))


def rows_of(table: Any) -> list[list[str]]:
    """A small Arrow table of text, row by row."""
    columns = [column.to_pylist() for column in table.columns]
    return [[cell or "" for cell in row] for row in zip(*columns, strict=True)]


def table_of(columns: Sequence[Array]) -> Any:
    return pa.Table.from_arrays(list(columns), names=[str(position) for position in range(len(columns))])


def text_table(rows: Sequence[Sequence[str]], width: int) -> Any:
    """Rows of text, cut or padded to `width` columns."""
    return table_of([strings([row[at] if at < len(row) else "" for row in rows]) for at in range(width)])
