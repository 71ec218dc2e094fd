"""Undo and redo: a list of analyses and a cursor."""

from dataclasses import dataclass, replace
from typing import Self

from regworkbench.analysis.choices import Analysis

_STEPS_RECALLED = 30


@dataclass(frozen=True)
class Step:
    analysis: Analysis
    label: str = ""
    """What led here, as it follows "Undo" in the menu."""


@dataclass(frozen=True)
class History:
    steps: tuple[Step, ...]
    cursor: int = 0

    @property
    def analysis(self) -> Analysis:
        return self.steps[self.cursor].analysis

    @property
    def undo_label(self) -> str | None:
        return self.steps[self.cursor].label if self.cursor else None

    @property
    def redo_label(self) -> str | None:
        return self.steps[self.cursor + 1].label if self.cursor + 1 < len(self.steps) else None

    def last_reason(self, row: int) -> str:
        """Why the row was last excluded, if that was lately."""
        lately = (step.analysis.exclusions for step in self.steps[self.cursor :: -1][:_STEPS_RECALLED])
        return next((each.reason(row) for each in lately if row in each), "")

    def after(self, analysis: Analysis, label: str) -> Self:
        """An edit that changes nothing makes no step."""
        if analysis == self.analysis:
            return self
        return type(self)((*self.steps[: self.cursor + 1], Step(analysis, label)), self.cursor + 1)

    def undone(self) -> Self:
        return replace(self, cursor=max(self.cursor - 1, 0))

    def redone(self) -> Self:
        return replace(self, cursor=min(self.cursor + 1, len(self.steps) - 1))
