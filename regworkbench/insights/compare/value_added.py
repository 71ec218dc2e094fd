"""Forecast value added: what each forecast gains over simple baselines, and over the forecast before it."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from regworkbench.analysis.column_format import ColumnFormat
from regworkbench.analysis.metrics import UNDEFINED_TEXT, Metric
from regworkbench.insights.stats.study import Contender, Study

_FORECAST_BEFORE = "forecast_before"


@dataclass(frozen=True)
class Gain:
    """The judging metric of a forecast and of its reference, on the same rows. NaN where not defined."""

    reference: str
    rows: int
    own_value: float
    reference_value: float

    @property
    def amount(self) -> float:
        """Above zero where the forecast is the better."""
        is_tie = math.isclose(self.reference_value, self.own_value)
        return 0 if is_tie else self.reference_value - self.own_value

    @property
    def percent(self) -> float:
        """As a share of the reference's error."""
        return self.amount / self.reference_value * 100 if self.reference_value else math.nan


@dataclass(frozen=True)
class ValueAdded:
    metric: Metric
    headers: dict[str, str]
    """By the key of each kind of reference that applies."""
    gains: dict[str, dict[str, Gain]]
    """By model, in the order of the table's columns, and then by the key of the reference."""
    assumption: str
    """A sentence, where the baselines assume a horizon."""

    @property
    def title(self) -> str:
        return f"Value added, in {self.metric.label}"

    @property
    def note(self) -> str:
        sentences = [
            f"Above zero, the forecast has the lower {self.metric.label}; in brackets is the share of the "
            "error that it removes. Each pair is scored on the same rows."
        ]
        if _FORECAST_BEFORE in self.headers:
            sentences.append("The forecast before is the one on the line above, as in the file’s columns.")
        return " ".join(filter(None, [*sentences, self.assumption]))

    def text(self, gain: Gain) -> str:
        """Such as "+4.21 points (+24%)"."""
        if not math.isfinite(gain.amount):
            return UNDEFINED_TEXT
        amounts, shares = self._formats
        amount = _signed(gain.amount, amounts) + (" points" if self.metric.unit_rule == "percent" else "")
        return f"{amount} ({_signed(gain.percent, shares)}%)" if math.isfinite(gain.percent) else amount

    @cached_property
    def _formats(self) -> tuple[ColumnFormat, ColumnFormat]:
        """Of the amounts and of the shares, so that every cell has the same decimals."""
        gains = [gain for of_model in self.gains.values() for gain in of_model.values()]
        return (
            ColumnFormat.of([gain.amount for gain in gains], 3),
            ColumnFormat.of([gain.percent for gain in gains], 2),
        )


def value_added(study: Study) -> ValueAdded | None:
    """None unless the models are forecasts, with dates or periods, that have something to be set against."""
    results, metric = study.results, study.metric
    if not results.timeline.time_column:
        return None

    def gain(model: Contender, reference: Contender) -> Gain:
        study.tick()
        own = model.score
        return Gain(reference.name, own.rows, metric.or_nan(own), metric.or_nan(reference.score))

    places = {name: place for place, name in enumerate(results.table.names)}
    models = sorted(study.models, key=lambda model: places[model.name])
    # Beating the average of unlike rows that share a date is no sign of value.
    naive = {} if results.timeline.history.mixes_items else study.naive_forecasts
    headers = {key: f"Over {each.name.lower()}" for key, each in naive.items()}
    gains: dict[str, dict[str, Gain]] = {model.name: {} for model in models}
    for key, baseline in naive.items():
        for model in study.on_rows_of(baseline, models):
            gains[model.name][key] = gain(model, baseline)
    for before, model in pairwise(models):
        headers[_FORECAST_BEFORE] = "Over the forecast before"
        gains[model.name][_FORECAST_BEFORE] = gain(model, before)
    assumption = next((each.assumption for each in naive.values()), "")
    return ValueAdded(metric, headers, gains, assumption) if headers else None


def _signed(value: float, style: ColumnFormat) -> str:
    return f"{'+' if value > 0 else ''}{style.text(value)}"
