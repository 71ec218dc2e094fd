"""The metrics of a score, as JSON gives them."""

from regworkbench.analysis.lens import Lens
from regworkbench.analysis.metrics import reported_metrics
from regworkbench.analysis.scoring.score import Score, Undefined


def metric_values(score: Score, lens: Lens) -> dict[str, float | None]:
    """By key, with None for one that is not defined."""
    values = {metric.key: metric.of(score) for metric in reported_metrics(lens)}
    return {key: None if isinstance(value, Undefined) else value for key, value in values.items()}
