"""How errors are looked at. Every view and report asks the lens, so that no two of them disagree."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, get_args

from regworkbench import words

JudgingKey = Literal["rmse", "mae", "mape", "wape", "smape", "mase"]
JUDGING_KEYS: tuple[JudgingKey, ...] = get_args(JudgingKey)


@dataclass(frozen=True)
class Lens:
    judge_by: JudgingKey | None = None
    """The metric of the headline, rankings, verdict and charts. None leaves MAE, and RMSE for the verdict."""
    pinned: tuple[str, ...] = ()
    """The keys of the metrics that are shown beside the main five."""
    target: float | None = None
    """What the judging metric should come to."""
    in_percent: bool = False
    """Whether plots, the largest errors and the outlier rules take each error as a share of its actual."""
    log_axes: bool = False
    coloured: bool = False
    """Whether scatter plots tell the groups of the analysis apart."""


def parse_target(text: str) -> float | None:
    """A size as it is typed, such as 20 or 20%. None if the text is no such size."""
    with suppress(ValueError):
        if (target := words.parse_number(text.strip().removesuffix("%"))) >= 0:
            return target
    return None
