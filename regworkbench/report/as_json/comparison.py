"""The comparison of models and baselines, as JSON gives it."""

import math
from typing import TYPE_CHECKING

from regworkbench.analysis.results import Results
from regworkbench.report.as_json.values import metric_values

if TYPE_CHECKING:
    from regworkbench.insights.compare.leaderboard import Comparison
    from regworkbench.insights.compare.value_added import Gain


def comparison_fields(results: Results, comparison: "Comparison") -> dict[str, object]:
    lens, added = results.analysis.lens, comparison.value_added
    return {
        "judged_by": comparison.metric.key,
        "verdict": comparison.verdict,
        "speaks_for": comparison.scope,
        "winner": None if comparison.winner is None else results.analysis.predicted[comparison.winner],
        "ranking": [entry.name for entry in comparison.entries],
        "notes": comparison.notes,
        "baselines": {
            key: {
                "name": entry.name,
                "rows": entry.score.rows,
                "metrics": metric_values(entry.score, lens) | {"adjusted_r2": None},
            }
            for key, entry in comparison.baselines.items()
        },
        "value_added": [
            {"name": model, **{key: _gain_fields(gain) for key, gain in gains.items()}}
            for model, gains in (added.gains.items() if added else ())
        ],
    }


def _gain_fields(gain: "Gain") -> dict[str, object]:
    figures = {
        "value": gain.own_value,
        "reference_value": gain.reference_value,
        "gain": gain.amount,
        "gain_percent": gain.percent,
    }
    return {
        "reference": gain.reference,
        "rows": gain.rows,
        **{key: value if math.isfinite(value) else None for key, value in figures.items()},
    }
