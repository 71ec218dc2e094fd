"""Undo and redo: a list of tables with their analyses, and a cursor."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Self

from regworkbench.analysis.choices import Analysis
from regworkbench.analysis.exclusions import Exclusions
from regworkbench.tables import Table

_STATES_RECALLED = 30


@dataclass(frozen=True)
class State:
    table: Table
    analysis: Analysis | None
    """None until the columns are chosen."""
    label: str = ""
    """What led here, as it follows "Undo" in the menu."""


@dataclass(frozen=True)
class History:
    states: tuple[State, ...]
    cursor: int = 0

    @property
    def now(self) -> State:
        return self.states[self.cursor]

    @property
    def undo_label(self) -> str | None:
        return self.now.label if self.cursor else None

    @property
    def redo_label(self) -> str | None:
        return self.states[self.cursor + 1].label if self.cursor + 1 < len(self.states) else None

    def recent_exclusions(self) -> Iterator[Exclusions]:
        """Those of the last few states of this table, the present one first."""
        for state in self.states[self.cursor :: -1][:_STATES_RECALLED]:
            if state.table is self.now.table and state.analysis:
                yield state.analysis.exclusions

    def last_reason(self, row: int) -> str:
        """Why the row was last excluded, if that was lately."""
        return next((each.reason(row) for each in self.recent_exclusions() if row in each), "")

    def after(self, analysis: Analysis | None, label: str, table: Table | None = None) -> Self:
        """With one more state, of the same table unless another is given.

        An edit that changes nothing adds none.
        """
        state = State(table or self.now.table, analysis, label)
        if (state.table, state.analysis) == (self.now.table, self.now.analysis):
            return self
        return type(self)((*self.states[: self.cursor + 1], state), self.cursor + 1)

    def begun(self, analysis: Analysis) -> Self:
        """With the first choice of columns, which is nothing to undo."""
        return type(self)((*self.states[: self.cursor], replace(self.now, analysis=analysis)), self.cursor)

    def with_table(self, table: Table) -> Self:
        """With `table` wherever the present one stood. It must have the same rows and columns."""
        states = (
            replace(each, table=table) if each.table is self.now.table else each for each in self.states
        )
        return replace(self, states=tuple(states))

    def amended(self, table: Table, change: Callable[[Analysis], Analysis]) -> Self:
        """With `change` made to every analysis of `table`, which is nothing to undo."""
        states = (
            replace(each, analysis=change(each.analysis)) if each.table is table and each.analysis else each
            for each in self.states
        )
        return replace(self, states=tuple(states))

    def undone(self) -> Self:
        return replace(self, cursor=max(self.cursor - 1, 0))

    def redone(self) -> Self:
        return replace(self, cursor=min(self.cursor + 1, len(self.states) - 1))
