"""Work that a click leaves valid, kept for as long as the columns and the filter stay the same."""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from regworkbench.analysis.basis import Basis

Kept = TypeVar("Kept")

_memory: WeakKeyDictionary[Basis, dict[str, tuple[object, Any]]] = WeakKeyDictionary()


def remembered(basis: Basis, name: str, key: object, compute: Callable[[], Kept]) -> Kept:
    """Keeps one value for each name, until `key` changes. The value must not refer to `basis`."""
    shelf = _memory.setdefault(basis, {})
    entry = shelf.get(name)
    if entry is None or entry[0] != key:
        entry = shelf[name] = (key, compute())
    value: Kept = entry[1]
    return value
