"""What each group adds to the judging metric, in amounts that add up over the groups."""

import numpy as np

from regworkbench.analysis.metrics import Metric
from regworkbench.analysis.scoring.sums import Sums
from regworkbench.arrays import Floats
from regworkbench.insights.groups.scores import Groups
from regworkbench.progress import Progress


@np.errstate(all="ignore")
def group_losses(groups: Groups, judge: Metric, model: int, progress: Progress) -> Floats:
    """Each group's part of the sum that `judge` averages, for the model at this index."""
    sums: dict[str, Floats] = dict(zip(Sums._fields, groups.sums(model, progress).T, strict=True))
    match judge.key:
        case "mae" | "wape":
            return sums["absolute_error"].copy()
        case "rmse":
            return sums["squared_error"].copy()
        case "mape":  # All the rows together tell whether tiny actual values are zeros.
            tiny = 0 if groups.results.scores[model].sums.tiny_is_zero else sums["tiny_relative_error"]
            return sums["sizeable_relative_error"] + tiny
        case "mase":
            return _scaled_losses(groups, model, progress)
    return np.where(sums["weight"] > 0, groups.values(judge, model, progress) * sums["weight"], 0)


def _scaled_losses(groups: Groups, model: int, progress: Progress) -> Floats:
    """In MASE every item counts alike, so an error counts for less in an item that has more rows."""
    history, count = groups.results.timeline.history, len(groups.rows)
    if history.mixes_items:
        return np.full(count, np.nan)
    found = groups.item_errors(model, progress)
    scales = np.bincount(found.items, found.weight, history.item_count) * history.mean_changes
    scales[scales == 0] = np.inf
    return np.bincount(found.groups, found.absolute_error / scales[found.items], count).astype(float)
