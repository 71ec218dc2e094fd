"""Rows of an Arrow array that are copied only when they are read, so that a step need not move text."""

from dataclasses import dataclass, field
from typing import Any

from regworkbench.arrays import Rows, gathered
from regworkbench.cache import Cache
from regworkbench.tables import arrow
from regworkbench.tables.arrow import Array


@dataclass(frozen=True, eq=False)
class LazyArray:
    source: Array
    """Chunked."""
    rows: Rows | None = None
    """Of `source`, with −1 for a null. None stands for all, in their order."""
    readings: Cache = field(default_factory=Cache)
    """What has been worked out from `source` alone. Every selection of its rows shares it."""
    _copy: Cache = field(default_factory=Cache, init=False)

    def __len__(self) -> int:
        return len(self.source if self.rows is None else self.rows)

    @property
    def type(self) -> Any:
        return self.source.type

    @property
    def array(self) -> Array:
        if (rows := self.rows) is None:
            return self.source
        return self._copy.get("array", lambda: arrow.take(self.source, rows))

    def take(self, rows: Rows) -> "LazyArray":
        """Those rows, with null for each −1. It keeps `rows`, which must not change afterwards."""
        return LazyArray(
            self.source, rows if self.rows is None else gathered(self.rows, rows, -1), self.readings
        )
