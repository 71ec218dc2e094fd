"""Where a table came from, and the kinds of its columns and rows."""

from dataclasses import dataclass, field
from os import stat_result
from typing import Literal


@dataclass(frozen=True)
class Source:
    name: str
    path: str = field(default="", compare=False)
    """Empty for pasted cells."""
    sha256: str = ""


Kind = Literal["number", "date", "text"]
Mark = Literal["total", "comment", "hidden"]
"""What the reader noticed about a row: it adds up others, is commented out, or is hidden in its sheet."""


Stamp = tuple[int, int]
"""A file's time of change and its size, which differ whenever its content does."""


def stamp_from(details: stat_result) -> Stamp:
    return details.st_mtime_ns, details.st_size
