"""A text file as a stream of UTF-8, whatever its encoding and compression."""

import codecs
import gzip
import hashlib
import re
import time
import zlib
from collections.abc import Iterator
from typing import BinaryIO

from regworkbench.errors import UserError
from regworkbench.tables import limits
from regworkbench.tables.guess import Guess

CHUNK_BYTES = 3 << 20
_GZIP = b"\x1f\x8b"
_PLAIN_LINES = re.compile(rb"(?:[\x01-\x7f]*[\r\n])?")
_USUAL_ENCODING = "windows-1252"
_SLICE_BYTES = 300_000


class _Watched:
    """A file that knows how much of it was read, and its digest so far."""

    def __init__(self, file: BinaryIO, with_digest: bool) -> None:
        self._file = file
        self.digest = hashlib.sha256() if with_digest else None
        self.position = 0

    def read(self, size: int = -1) -> bytes:
        data = self._file.read(size)
        self.position += len(data)
        if self.digest:
            self.digest.update(data)
        return data

    def size_of_lines(self, least: int) -> int:
        """How much to read so as to stop at a line end, which saves copying the block later."""
        self._file.seek(self.position + least)
        size = least + len(self._file.readline(least // 16))
        self._file.seek(self.position)
        return size

    def seek(self, offset: int) -> int:
        return self._file.seek(offset)


class TextStream:
    def __init__(self, file: BinaryIO, size: int, encoding: str | None, with_digest: bool) -> None:
        self.encoding = encoding and _checked(encoding)
        """None for as long as the text is plain ASCII, which every encoding here reads alike."""
        self.guesses: tuple[Guess, ...] = ()
        self.chunk_bytes = CHUNK_BYTES
        self.size = size
        self._is_packed = file.read(len(_GZIP)) == _GZIP
        file.seek(0)
        self._file = _Watched(file, with_digest)

    @property
    def share_read(self) -> float:
        return min(1, self._file.position / max(1, self.size))

    @property
    def sha256(self) -> str:
        return self._file.digest.hexdigest() if self._file.digest else ""

    def __iter__(self) -> Iterator[bytes]:
        decoder = None
        for index, chunk in enumerate(self._unpacked()):
            if not self.encoding and not (chunk.isascii() and (index or b"\0" not in chunk[:1000])):
                self.encoding, self.guesses = _detect(_PLAIN_LINES.sub(b"", chunk, count=1))
            if self.encoding and codecs.lookup(self.encoding).name not in ("utf-8", "utf-8-sig"):
                decoder = decoder or codecs.getincrementaldecoder(self.encoding)("replace")
                chunk = b"".join(_transcoded(chunk, decoder))
            yield chunk if index else chunk.removeprefix(codecs.BOM_UTF8)

    def _unpacked(self) -> Iterator[bytes]:
        source = gzip.GzipFile(fileobj=self._file, mode="rb") if self._is_packed else self._file
        size = 0
        try:
            while chunk := source.read(
                self.chunk_bytes if self._is_packed else self._file.size_of_lines(self.chunk_bytes)
            ):
                limits.check_size(size := size + len(chunk))
                yield chunk
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise UserError("The compressed file is damaged or incomplete.") from error


def _transcoded(chunk: bytes, decoder: codecs.IncrementalDecoder) -> Iterator[bytes]:
    for start in range(0, len(chunk), _SLICE_BYTES):
        yield decoder.decode(chunk[start : start + _SLICE_BYTES]).encode(errors="replace")
        time.sleep(0)  # Codecs hold the GIL, for which the parsing threads would otherwise wait 5 ms a time.


def _checked(encoding: str) -> str:
    try:
        b"text".decode(encoding, "replace")
    except (LookupError, ValueError) as error:
        raise UserError(
            f"“{encoding}” is not a known encoding. Common ones are utf-8 and windows-1252."
        ) from error
    return encoding


def _detect(chunk: bytes) -> tuple[str, tuple[Guess, ...]]:
    """The encoding, and a guess unless it is Unicode, which the bytes themselves prove.

    `chunk` starts at the first line that is not plain ASCII, as chardet weighs only its beginning.
    """
    import chardet

    found = chardet.detect(
        chunk, max_bytes=len(chunk), encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True
    )["encoding"]
    if found is None:
        raise UserError("The file holds binary data, not a table. Save it as CSV or as an Excel workbook.")
    if (encoding := found.lower()).startswith("utf"):
        return encoding, ()
    # Few accents among many figures show little, and most such files are Western European.
    other = "windows-1250" if encoding == _USUAL_ENCODING else _USUAL_ENCODING
    text = (
        f"The file does not name its encoding, and was read as {encoding}. "
        "If letters or currency signs look wrong, it has another."
    )
    return encoding, (
        Guess(text, f"Read as {other}", "encoding", other, is_minor=encoding == _USUAL_ENCODING),
    )
