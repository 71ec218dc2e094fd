"""The course over time, as JSON gives it."""

from typing import Any

import numpy as np

from regworkbench.analysis.results import Results
from regworkbench.insights.time.change import latest_change
from regworkbench.insights.time.periods import (
    reported_periods,
    target_of,
    tracked_metric,
)


def period_fields(results: Results) -> dict[str, Any] | None:
    """The shown model's judging metric by period, with the sentence.

    None unless there are two periods to compare or a target to meet.
    """
    if not (periods := reported_periods(results)) or (
        len(periods) < 2 and results.analysis.lens.target is None
    ):
        return None
    metric = tracked_metric(results)
    change = latest_change(periods, metric)
    columns = periods.groups.rows.tolist(), periods.values(metric).tolist(), periods.incomplete().tolist()
    return {
        "column": periods.axis.column,
        "period": periods.part,
        "metric": metric.key,
        "target": target_of(results, metric),
        "change": change.verdict,
        "text": change.text,
        "periods": [
            {
                "period": periods.label(period),
                "rows": rows,
                "value": value if np.isfinite(value) else None,
                "complete": not is_incomplete,
            }
            for period, (rows, value, is_incomplete) in enumerate(zip(*columns, strict=True))
        ],
    }
