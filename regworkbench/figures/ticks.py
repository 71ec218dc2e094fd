"""Where an axis has its ticks and what they say, for the screen and the PDF alike."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from regworkbench import words
from regworkbench.analysis.filters import BLANK

_SECONDS = {"s": 1, "m": 60, "h": 3600, "D": 86_400, "M": 2_629_746, "Y": 31_556_952}
_DATE_STEPS = (
    *[(step, unit) for unit in "sm" for step in (1, 5, 15, 30)],
    *[(step, "h") for step in (1, 3, 6, 12)],
    *[(step, "D") for step in (1, 2, 7, 14)],
    *[(step, "M") for step in (1, 2, 3, 6)],
    *[(step * 10**power, "Y") for power in range(4) for step in (1, 2, 5)],
)
_LOG_STEPS = ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,))
"""The round numbers within a power of ten, from many to few."""
_FEWEST_TICKS = 3
_SHORT_NAMES = {3: "k", 6: "M", 9: "bn"}
_YEARS_1_TO_9999 = (-62_135_596_800, 253_402_300_799)

LONG_NAME_LETTERS = 25
"""Names this long often differ only in how they end, so they are cut in the middle."""


class Tick(NamedTuple):
    value: float
    label: str


@dataclass(frozen=True)
class Axis:
    title: str = ""
    dates: bool = False
    """Values are seconds since 1970."""
    whole: bool = False
    """Counts and row numbers have no ticks in between."""
    names: Sequence[str] = ()
    """Categories. They stand at 0, 1, 2 across, and at 0, −1, −2 upright so that they read from the top."""
    limits: tuple[float, float] = (-math.inf, math.inf)
    """No ticks outside these, where a histogram has its overflow bars."""
    log: bool = False
    """Positions are the common logarithms of the values."""
    suffix: str = ""
    """Follows each number, as % does."""

    def ticks(self, low: float, high: float, letters: float, upright: bool) -> list[Tick]:
        """Ticks for an axis that is as long as `letters` digits side by side."""
        if self.names:
            found = self._name_ticks(low, high, letters, upright)
        else:
            place = _date_ticks if self.dates else self._log_ticks if self.log else self._number_ticks
            wanted = max(3, letters / (6 if upright else 9))
            found = place(low, high, wanted)
            while not upright and wanted > 2 and sum(len(tick.label) + 3 for tick in found) > letters:
                wanted /= 1.2
                found = place(low, high, wanted)
            if not (self.dates or self.log) and len(self._within(found, low, high)) < _FEWEST_TICKS:
                found = self._closer_ticks(low, high, letters, upright) or found
        return self._within(found, low, high)

    def _within(self, found: list[Tick], low: float, high: float) -> list[Tick]:
        return [tick for tick in found if max(low, self.limits[0]) <= tick.value <= min(high, self.limits[1])]

    def _closer_ticks(self, low: float, high: float, letters: float, upright: bool) -> list[Tick]:
        """The fewest ticks that show the scale, shortened to 200k if need be; none if they do not fit."""
        for wanted, is_short in product(range(3, 13), (False, True)):
            found = self._within(self._number_ticks(low, high, wanted, is_short), low, high)
            if len(found) >= _FEWEST_TICKS:
                needed = 2 if upright else max(len(a.label + b.label) for a, b in pairwise(found)) / 2 + 1.5
                if (found[1].value - found[0].value) / (high - low) * letters >= needed:
                    return found
        return []

    def _name_ticks(self, low: float, high: float, letters: float, upright: bool) -> list[Tick]:
        each = max(letters, 1) / (high - low)
        every, sign = math.ceil((1.9 if upright else 10) / each), -1 if upright else 1
        first, last = sorted((sign * low, sign * high))
        places = range(
            max(0, math.ceil(first / every) * every), min(len(self.names), math.floor(last) + 1), every
        )
        length = 32 if upright else int(min(each * every - 1, 30))
        return [Tick(sign * place, _cut(self.names[place] or BLANK, length)) for place in places]

    def _number_ticks(self, low: float, high: float, wanted: float, is_short: bool = False) -> list[Tick]:
        size = max(abs(low), abs(high))
        step = round_step(max((high - low) / wanted, size * 1e-15, 1 if self.whole else 1e-305))
        values = [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
        place = math.floor(math.log10(step) + 1e-9)
        if size < 1e12 and place >= (3 if is_short else 8):
            text = partial(_short_number, power=max(place, math.floor(math.log10(size)) - 1) // 3 * 3)
        elif size >= 1e12 or size < 1e-5:
            text = partial(words.scientific, digits=max(2, math.floor(math.log10(size)) - place + 1))
        else:
            text = partial(words.fixed, decimals=max(0, -place))
        return [Tick(value, (text(value) if value else "0") + self.suffix) for value in values]

    def _log_ticks(self, low: float, high: float, wanted: float) -> list[Tick]:
        low, high = (min(max(end, -300), 300) for end in (low, high))
        per_power = wanted / (high - low or 1)
        if per_power > 1.5 * len(_LOG_STEPS[0]) or high - low < 0.6:  # too narrow to look bent
            even = self._number_ticks(10**low, 10**high, wanted)
            return [Tick(math.log10(value), label) for value, label in even if value > 0]
        steps = next((each for each in _LOG_STEPS if len(each) <= 1.3 * per_power), (1,))
        every = max(1, int(round_step(1 / per_power)))
        powers = range(math.floor(low / every) * every, math.floor(high) + 1, every)
        values = [float(f"{step}e{power}") for power in powers if power >= -300 for step in steps]
        return [
            Tick(math.log10(value), words.number(value))
            for value in values
            if low <= math.log10(value) <= high
        ]


def _short_number(value: float, power: int) -> str:
    return words.number(value / 10**power, 15) + _SHORT_NAMES[power]


def round_step(rough: float) -> float:
    """The 1, 2 or 5 times a power of ten that is nearest to `rough`."""
    power = 10.0 ** math.floor(math.log10(rough))
    return power * min((1, 2, 5, 10), key=lambda factor: abs(math.log(factor * power / rough)))


def _date_ticks(low: float, high: float, wanted: float) -> list[Tick]:
    low, high = np.clip([low, high], *_YEARS_1_TO_9999)
    fitting = (each for each in _DATE_STEPS if each[0] * _SECONDS[each[1]] * wanted >= high - low)
    step, unit = next(fitting, _DATE_STEPS[-1])
    first, last = (
        np.array([low, high], np.int64).astype("datetime64[s]").astype(f"datetime64[{unit}]").view(np.int64)
    )
    first -= (first + (1970 if unit == "Y" else 0)) % step
    moments = np.arange(first, last + 1, step).astype(f"datetime64[{unit}]")
    moments = moments[moments.astype("datetime64[s]").view(np.int64) >= low]
    labels = moments.astype("datetime64[m]" if unit == "h" else moments.dtype).astype(str)
    seconds = moments.astype("datetime64[s]").view(np.int64)
    return [Tick(float(value), label.replace("T", " ")) for value, label in zip(seconds, labels, strict=True)]


def _cut(name: str, length: int) -> str:
    """On one line, and cut to `length`: a long name in the middle, and any other at the end."""
    line = " ".join(name.split())
    tail = (length - 1) // 2 if len(line) >= LONG_NAME_LETTERS else 0
    return line if len(line) <= length else f"{line[: length - 1 - tail]}…{line[len(line) - tail :]}"
