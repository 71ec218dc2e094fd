"""A value for each model, of which a click needs only the shown one."""

from collections.abc import Callable, Sequence
from typing import TypeVar, overload

Kept = TypeVar("Kept")


class ByModel(Sequence[Kept]):
    """Computes each when it is first asked for. `compute` must not refer to whatever holds this."""

    def __init__(self, count: int, compute: Callable[[int], Kept]) -> None:
        self._models, self._compute = range(count), compute
        self.known: dict[int, Kept] = {}

    def __len__(self) -> int:
        return len(self._models)

    @overload
    def __getitem__(self, index: int) -> Kept: ...
    @overload
    def __getitem__(self, index: slice) -> list[Kept]: ...
    def __getitem__(self, index: int | slice) -> Kept | list[Kept]:
        if isinstance(index, slice):
            return [self[model] for model in self._models[index]]
        model = self._models[index]
        if model not in self.known:  # two threads may both compute it, and then get the same one
            return self.known.setdefault(model, self._compute(model))
        return self.known[model]
