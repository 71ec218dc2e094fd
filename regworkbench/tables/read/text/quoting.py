"""Cutting delimited text into blocks of whole rows, with its quotation marks put right.

Valid CSV (RFC 4180) passes unchanged. Only a cell that breaks its rules is repaired: Arrow's parser
would let an unclosed quote swallow the rows after it, and does not see a quote that follows a space.
"""

import re
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from regworkbench.tables import arrow, limits


def row_blocks(chunks: Iterable[bytes], delimiter: bytes | None) -> Iterator[bytes]:
    """With no delimiter, a row is a line."""
    rest = b""
    for chunk in chunks:
        # A final \r may be half of \r\n.
        end = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1
        if not end:
            rest += chunk
            limits.check_row(len(rest))
            continue
        lines = b"".join((rest, memoryview(chunk)[:end])) if rest else chunk[:end]
        block, unfinished = _tidied(lines, delimiter, is_last=False)
        rest = unfinished + chunk[end:]
        limits.check_row(len(rest))
        if block:
            yield block
    if rest:
        yield _tidied(rest, delimiter, is_last=True)[0]


def _tidied(data: bytes, delimiter: bytes | None, is_last: bool) -> tuple[bytes, bytes]:
    """The whole rows, and the row whose quoted cell may go on in the next block."""
    if delimiter is None or b'"' not in data or _is_tidy(data, delimiter):
        return data, b""
    # Usually all that is amiss is that the block ends inside a quoted cell.
    end = data.rfind(b"\n", 0, data.rfind(b'"')) + 1
    if end and _is_tidy(data[:end], delimiter):
        head, rest = _repaired(data[end:], delimiter, is_last)
        return data[:end] + head, rest
    return _repaired(data, delimiter, is_last)


def _repaired(data: bytes, delimiter: bytes, is_last: bool) -> tuple[bytes, bytes]:
    sign = re.escape(delimiter)
    opening = re.compile(rb'(?<![^%b\r\n]) *+"' % sign)
    quoted = re.compile(rb'((?:[^"]++|"")*+)(?:" *+(?=[%b\r\n]|\Z)|(?P<open>\Z))' % sign)
    unquoted = re.compile(rb"[^%b\r\n]*+" % sign)
    parts: list[bytes] = []
    position = 0
    while start := opening.search(data, position):
        parts.append(data[position : start.start()])
        cell = quoted.match(data, start.end())
        is_open = cell is not None and cell["open"] is not None
        if is_open and not is_last and len(data) - start.end() <= 4 * limits.CELL_CHARACTERS:
            return _before_last_row(parts, data[start.start() :])
        if cell and not is_open:
            text, position = cell[1], cell.end()
        else:
            stray = unquoted.match(data, start.start())
            assert stray
            text, position = stray[0].replace(b'"', b'""'), stray.end()
        parts.append(b'"%b"' % text)
    return b"".join([*parts, data[position:]]), b""


def _is_tidy(data: bytes, delimiter: bytes) -> bool:
    """Whether each quoted cell has its quotes at its two ends."""
    return _quotes_pair_up(data, delimiter) or _is_tidy_with_inch_marks(data, delimiter)


def _quotes_pair_up(data: bytes, delimiter: bytes) -> bool:
    """Whether quotes open and close cells in turn, as in strict CSV. It judges 64 bytes at a time."""
    text, is_sign = np.frombuffer(data, np.uint8), np.zeros(len(data) // 64 * 64 + 64, bool)

    def places(signs: bytes) -> NDArray[np.uint64]:
        """A bit for each byte, and at least one more, set where the byte is one of `signs`."""
        bits = np.zeros(len(is_sign) // 64, "<u8")
        for sign in signs:
            np.equal(text, sign, out=is_sign[: len(text)])
            bits |= np.packbits(is_sign, bitorder="little").view("<u8")
        return bits

    quotes = places(b'"')
    edges = quotes | places(delimiter + (b"\r\n" if b"\r" in data else b"\n"))
    edges[-1] |= np.uint64(1 << len(text) % 64)
    inside = quotes.copy()  # Becomes the parity of the quotes up to each byte.
    for shift in (1, 2, 4, 8, 16, 32):
        inside ^= inside << shift
    inside[1:] ^= -np.bitwise_xor.accumulate(inside >> 63)[:-1]
    follows_edge = edges << 1 | np.append(np.uint64(1), edges[:-1] >> 63)
    precedes_edge = edges >> 1 | np.append(edges[1:] << 63, np.uint64(0))
    return not (inside[-1] >> 63 or (quotes & ~(inside & follows_edge | ~inside & precedes_edge)).any())


def _is_tidy_with_inch_marks(data: bytes, delimiter: bytes) -> bool:
    """Also allows a quote within an unquoted cell, such as 12" pipe. Six times slower."""
    sign = rf"\x{delimiter[0]:02x}"
    cell = rf'(?:"(?:[^"]|"")*"| *(?:[^" {sign}\r\n][^{sign}\r\n]*)?)'
    return bool(
        arrow.matches(arrow.strings([data]).view(pa.binary()), rf"\A{cell}(?:[{sign}\r\n]{cell})*\z")[0]
    )


def _before_last_row(parts: list[bytes], rest: bytes) -> tuple[bytes, bytes]:
    """`parts` alternates between text outside quotes and quoted cells."""
    for index in range(len(parts) - 1, -1, -2):
        if end := max(parts[index].rfind(b"\n"), parts[index].rfind(b"\r")) + 1:
            return b"".join([*parts[:index], parts[index][:end]]), b"".join(
                [parts[index][end:], *parts[index + 1 :], rest]
            )
    return b"", b"".join([*parts, rest])
