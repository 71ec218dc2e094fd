"""The groups, as JSON gives them."""

from collections.abc import Iterator
from itertools import starmap

import numpy as np

from regworkbench.analysis.grouping import Grouping
from regworkbench.analysis.metrics import reported_metrics
from regworkbench.analysis.results import Results
from regworkbench.errors import UserError
from regworkbench.insights.groups.scorecard import scorecard
from regworkbench.tables import Ambiguous


def group_fields(results: Results, grouping: Grouping) -> tuple[list[dict[str, object]] | None, str]:
    """Every group in its own order, and any warning; or None, and why there are no groups."""
    try:
        card = scorecard(results, grouping)
    except Ambiguous:
        raise
    except UserError as refusal:
        return None, str(refusal)
    analysis, measures = card.results.analysis, card.all_measures()
    keys = [metric.key for metric in reported_metrics(analysis.lens)]
    place = {(each.key, each.model): place for place, each in enumerate(measures)}
    figures = card.figures(measures, np.arange(len(card.groups.rows)))
    cells = figures.astype(object)
    cells[np.isnan(figures)] = None

    def of_model(model: int, name: str) -> Iterator[dict[str, object]]:
        lines = cells[:, [place[key, model] for key in ("total", "share_of_error", *keys)]].tolist()
        for total, share, *values in lines:
            metrics = dict(zip(keys, values, strict=True))
            yield {"name": name, "total": total, "share_of_error": share, "metrics": metrics}

    columns = card.groups.labels, card.groups.rows.tolist(), cells[:, place["actual_total", None]]
    by_model = starmap(of_model, enumerate(analysis.predicted))
    groups: list[dict[str, object]] = [
        {"name": label, "rows": rows, "actual_total": total, "models": models}
        for label, rows, total, *models in zip(*columns, *by_model, strict=True)
    ]
    return groups, card.warning
