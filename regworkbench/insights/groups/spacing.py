"""The parts of the calendar that suit a column's dates."""

import numpy as np

from regworkbench.analysis.grouping import DATE_PARTS, DatePart, part_numbers
from regworkbench.tables import Table
from regworkbench.tables.roles.spacing import Spacing, distinct_dates


def spacing(table: Table, column: str) -> DatePart | None:
    """The part of the calendar that the dates are spaced by; None if one such period holds two of them."""
    dates = distinct_dates(table, column)
    part = Spacing.of(dates).part
    return part if np.diff(part_numbers(dates, part)).all() else None


def suitable_parts(table: Table, column: str) -> tuple[DatePart, ...]:
    """The parts that are no finer than the dates are spaced, and that give more than one group."""
    dates = distinct_dates(table, column)
    if len(dates) < 2:
        return ()
    finest = Spacing.of(dates).part
    parts = DATE_PARTS[DATE_PARTS.index("weekday" if finest == "day" else finest) :]
    return tuple(part for part in parts if np.ptp(part_numbers(dates, part)))
