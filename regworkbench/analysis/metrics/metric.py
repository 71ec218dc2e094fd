"""What a metric is: a formula, and the words that show and explain its value."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from regworkbench import words
from regworkbench.analysis.column_format import ColumnFormat, decimals_for
from regworkbench.analysis.scoring.score import OUT_OF_RANGE, Score, Undefined, Value
from regworkbench.arrays import Floats

UNDEFINED_TEXT = "Not defined"


def _nothing_to_say(_score: Score) -> str:
    return ""


@dataclass(frozen=True)
class Metric:
    key: str
    label: str
    name: str
    unit_rule: Literal["same", "squared", "percent", "none"]
    ideal: float
    """What perfect predictions score. The nearer to it, the better."""
    compute: Callable[[Score], Value]
    """The formula, which may count on a total weight above zero."""
    meaning: str
    formula: str
    advice: str
    example: str
    """A sentence about the open file. `explain` fills in each metric's {key}, {rows} and {predictors}."""
    instant: bool = True
    """False where it needs every row again, so that the window computes it in the background."""
    in_groups: bool = False
    """Whether it has a column in the tables of groups without being pinned."""
    capped: bool = False
    """Whether no value is above the ideal, which only perfect predictions reach."""
    sides: tuple[str, str] | None = None
    """The words that stand in for the sign, below zero and above."""
    sign: str = ""
    """What the sign means, for wherever the number stands without those words."""
    note: Callable[[Score], str] = _nothing_to_say
    """A few words that a reader must know to use the value. Unless `instant`, it may read every row."""
    caveat: Callable[[Score], str] = _nothing_to_say
    """A sentence on what the value assumes, for where there is room."""

    def of(self, score: Score) -> Value:
        """A finite number, or why there is none."""
        if not score.sums.weight:
            return Undefined("The weights of these rows add up to zero.")
        value = self.compute(score) if self.instant else self._from_every_row(score)
        if isinstance(value, Undefined):
            return value
        return value + 0.0 if math.isfinite(value) else OUT_OF_RANGE  # + 0.0 turns −0 into 0

    @np.errstate(all="ignore")
    def _from_every_row(self, score: Score) -> Value:
        return score.once(self.key, self.compute)

    def or_nan(self, score: Score) -> float:
        """The value, or NaN, which fails every comparison, where it is not defined."""
        value = self.of(score)
        return math.nan if isinstance(value, Undefined) else value

    def shortfall(self, score: Score) -> float:
        """The distance from the ideal, to rank by; infinite, and so last, where it is not defined."""
        value = self.of(score)
        return math.inf if isinstance(value, Undefined) else abs(value - self.ideal)

    def title(self, score: Score) -> str:
        """The label, with the note if there is one."""
        return f"{self.label} ({note})" if (note := self.note(score)) else self.label

    def spreadsheet_note(self, score: Score) -> str:
        """What goes beside the bare number: why there is none, or how to read it."""
        value = self.of(score)
        return value.reason if isinstance(value, Undefined) else self.note(score) or self.sign

    def unit(self, unit: str) -> str:
        if self.unit_rule == "squared" and unit:
            return f"{unit}²" if unit.isalpha() or len(unit) == 1 else f"({unit})²"
        return {"same": unit, "percent": "%"}.get(self.unit_rule, "")

    def figure(self, value: Value) -> str:
        """The bare number. A fit that is nearly perfect never reads as perfect."""
        if isinstance(value, Undefined):
            return UNDEFINED_TEXT
        if self.capped and 0.999 < (share := value / self.ideal) < 1:
            return words.number(value, min(2 - math.floor(math.log10(1 - share)), 16))
        return words.number(value, 5 if 10 <= abs(value) < 1000 else 4)

    def in_a_sentence(self, value: Value) -> str:
        """As `figure`, but billions and trillions are named."""
        return (
            self.figure(value) if isinstance(value, Undefined) or abs(value) < 1000 else words.readable(value)
        )

    def _readable(self, value: float) -> str:
        if self.sides and abs(value) < 1:  # what is left when errors cancel has few digits that matter
            return words.number(value, 2)
        return self.in_a_sentence(value)

    def text(self, value: Value, unit: str) -> str:
        """The number with its unit. Only a currency's sign can stand before the number."""
        if isinstance(value, Undefined):
            return UNDEFINED_TEXT
        return self._worded(self._readable, value, unit)

    def column(self, values: Floats | Sequence[float]) -> Callable[[Value], str]:
        """What writes each cell of a table's column that holds `values`, with one number of decimals."""
        style = ColumnFormat.of(values, 2 if self.sides else 3 if self.unit_rule == "percent" else 4)
        if self.sides:  # a lean near zero is noise beside a larger one
            largest = float(np.nanmax(np.abs(values), initial=0))
            style = ColumnFormat(min(style.decimals, decimals_for(largest, 3)))
        if self.capped:  # it is read against its ideal, so a value near zero needs no more decimals
            style = ColumnFormat(min(style.decimals, 4))

        def text(value: Value) -> str:
            if isinstance(value, Undefined) or not math.isfinite(value):
                return UNDEFINED_TEXT
            rounded = round(float(value), style.decimals)
            if self.capped and rounded == self.ideal != value:
                return self.text(value, "")
            return self._worded(style.text, rounded if self.sides or self.capped else value, "")

        return text

    def _worded(self, write: Callable[[float], str], value: float, unit: str) -> str:
        if self.sides and value:
            return f"{words.with_unit(write(abs(value)), self.unit(unit))} {self.sides[bool(value > 0)]}"
        return words.with_unit(write(value), self.unit(unit))
