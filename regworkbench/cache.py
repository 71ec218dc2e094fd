"""Values that are computed once, and that several threads may ask for."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Kept = TypeVar("Kept")


class Cache:
    """Keeps one value for each name. A value must not refer to the cache's owner, or neither is freed."""

    def __init__(self) -> None:
        self._locks: dict[Hashable, threading.Lock] = {}
        self._entries: dict[Hashable, tuple[object, Any]] = {}

    def __contains__(self, name: Hashable) -> bool:
        return name in self._entries

    def __getitem__(self, name: Hashable) -> Any:
        return self._entries[name][1]

    def get(self, name: Hashable, compute: Callable[[], Kept], depends_on: object = None) -> Kept:
        """The value kept under `name`, computed if there is none yet or `depends_on` has changed.

        A thread waits only for another that is computing the same name.
        """
        with self._locks.setdefault(name, threading.Lock()):
            entry = self._entries.get(name)
            if entry is None or entry[0] != depends_on:
                entry = self._entries[name] = depends_on, compute()
            value: Kept = entry[1]
            return value
