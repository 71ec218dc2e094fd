"""How far ahead each forecast was made, so that horizons come in order of distance."""

import math
import re
from collections.abc import Callable

import numpy as np

from regworkbench.analysis.grouping import part_numbers
from regworkbench.analysis.scoring.score import Selection
from regworkbench.arrays import Integers
from regworkbench.tables import Table
from regworkbench.tables.roles.spacing import DAY, HOUR, Spacing, distinct_dates

_SECONDS_IN = {"minute": 60, "hour": HOUR, "week": 7 * DAY}
_SECONDS_BY_INITIALS = {
    "min": 60,
    "h": HOUR,
    "d": DAY,
    "w": 7 * DAY,
    "m": 30.4 * DAY,
    "q": 91.3 * DAY,
    "y": 365.25 * DAY,
}


def periods_ahead(table: Table, date: str, made: str) -> tuple[Callable[[Selection], Integers], str]:
    """How many periods after `made` the `date` of any rows is, and what such a period is called."""
    dates, origins, spacing = table.dates(date), table.dates(made), Spacing.of(distinct_dates(table, date))
    unit = "minute" if spacing.gap < HOUR else spacing.part

    def ahead(rows: Selection) -> Integers:
        if unit in _SECONDS_IN:  # Rounded up, since a week may begin on any day.
            return -((origins[rows] - dates[rows]).view(np.int64) // _SECONDS_IN[unit])
        return part_numbers(dates[rows], spacing.part) - part_numbers(origins[rows], spacing.part)

    return ahead, unit


def distance(label: str) -> float:
    """What to sort a horizon by that is written as text, such as "M+2", "10 days" or "2 weeks"."""
    if not (found := re.search(r"(\d+(?:\.\d+)?)[\s-]*(min|[hdwmqy])?", label.lower())):
        return 0 if label else math.inf
    return float(found[1]) * _SECONDS_BY_INITIALS.get(found[2], 1)
