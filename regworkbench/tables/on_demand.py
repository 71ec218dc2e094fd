"""The columns of a long file, of which only those that are scored have been read so far."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence

from regworkbench.progress import Progress, no_progress
from regworkbench.tables.column import Column


class OnDemand(Mapping[str, Column]):
    """A table's columns by name. Those that were not `kept` are all read when one is first needed."""

    def __init__(
        self,
        names: Sequence[str],
        kept: Mapping[str, Column],
        samples: Mapping[str, Column],
        read: Callable[[list[str], Progress], Mapping[str, Column]],
    ) -> None:
        self.samples = samples
        """Of every column, so that guessing needs no more of the file. Empty if they could not be taken."""
        self._columns = {name: kept.get(name) for name in names}
        self._read = read
        self._lock = threading.Lock()

    def read_rest(self, progress: Progress = no_progress) -> None:
        """Raises `UserError` if the file has changed, or is gone."""
        with self._lock:
            if unread := [name for name, column in self._columns.items() if column is None]:
                self._columns.update(self._read(unread, progress))

    def __getitem__(self, name: str) -> Column:
        while (column := self._columns[name]) is None:
            self.read_rest()
        return column

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)
