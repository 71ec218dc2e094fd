"""What the first page of a report says, with no word on where it stands."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from regworkbench import words
from regworkbench.analysis.metrics import (
    ADJUSTED_R2,
    BIAS,
    MAIN_METRICS,
    R2,
    Metric,
    judging_metric,
    pinned_metrics,
)
from regworkbench.analysis.residuals.error_scale import is_in_percent
from regworkbench.analysis.results import Results
from regworkbench.analysis.wording.headline import headline
from regworkbench.figures.chart import ChartRecipe
from regworkbench.figures.colouring import coloured_by
from regworkbench.insights.checks.findings import listed
from regworkbench.insights.digest import Digest
from regworkbench.insights.groups.scorecard import Measure, Scorecard
from regworkbench.insights.time.change import latest_change
from regworkbench.insights.time.periods import PeriodScores, tracked_metric
from regworkbench.report.elements import Listing, metric_column
from regworkbench.report.sections import coverage
from regworkbench.report.sections.charts import differences, fit
from regworkbench.report.sections.periods import time_charts
from regworkbench.report.sections.scorecard import measure_column

_MOST_FINDINGS, _MOST_LINES = 3, 5


class Tile(NamedTuple):
    label: str
    value: str
    note: str


class Ranking(NamedTuple):
    heading: str
    text: str
    listing: Listing | None


@dataclass(frozen=True)
class Brief:
    answer: str
    subject: str
    """What is compared with what, and how the user chose to look at it."""
    tiles: Sequence[Tile]
    """The judging metric first."""
    change: str
    models: Ranking
    groups: Ranking | None
    findings: Sequence[str]
    findings_heading: str
    charts: Sequence[ChartRecipe]
    timeless_charts: Sequence[ChartRecipe]
    """For a report that leaves out the course over time."""
    counts: str
    audit: Sequence[str]
    remarks: Sequence[str]


def brief_of(results: Results, digest: Digest, card: Scorecard | None, periods: PeriodScores | None) -> Brief:
    lens, findings = results.analysis.lens, [each.text for each in listed(digest.findings)]
    timeless: list[ChartRecipe] = [fit, differences]
    charts = timeless
    if periods and len(periods) > 1:
        amounts, errors = time_charts(periods)[:2]
        # Only a scatter plot can show the colours and the log axes.
        charts = [fit if coloured_by(results) or lens.log_axes else amounts, errors]
    name = words.shortened(results.analysis.model.column, 60)
    are_all = len(findings) <= _MOST_FINDINGS
    return Brief(
        answer=headline(results) if len(results.scores) == 1 else f"{name}: {headline(results)}",
        subject=_subject(results),
        tiles=[
            _tile(results, metric)
            for metric in dict.fromkeys([judging_metric(lens), *MAIN_METRICS, *pinned_metrics(lens)])
        ],
        change=latest_change(periods, tracked_metric(results)).text if periods else "",
        models=_models(results, digest),
        groups=_groups(card) if card else None,
        findings=findings[:_MOST_FINDINGS],
        findings_heading="Findings"
        if are_all
        else f"Findings: the first {_MOST_FINDINGS} of {len(findings)}",
        charts=charts,
        timeless_charts=timeless,
        counts=coverage.row_counts(results),
        audit=coverage.audit_lines(results),
        remarks=coverage.remarks(results),
    )


def _subject(results: Results) -> str:
    analysis, metric = results.source.analysis, judging_metric(results.analysis.lens)
    target, colours = analysis.lens.target, coloured_by(results.source)
    keys = [words.quoted(str(key)) for key in analysis.add_up_by]
    sentences = [
        f"{words.quoted(analysis.model.column)} is compared with {words.quoted(analysis.actual)}.",
        f"Rows are added up by {words.listed(keys)}." if keys else "",
        f"The target for {metric.label} is {metric.text(target, analysis.unit)}."
        if target is not None
        else "",
        "Errors are plotted in percent of the actual." if is_in_percent(results) else "",
        "Scatter plots have log axes." if analysis.lens.log_axes else "",
        f"Points are coloured by {words.quoted(str(colours))}." if colours else "",
    ]
    return " ".join(filter(None, sentences))


def _tile(results: Results, metric: Metric) -> Tile:
    score, unit = results.score, results.analysis.unit
    note = metric.note(score) if metric is ADJUSTED_R2 else ""
    return Tile(metric.label, metric.text(metric.of(score), unit), note or metric.name)


def _models(results: Results, digest: Digest) -> Ranking:
    comparison = digest.comparison
    if len(results.scores) == 1:
        return Ranking("Better than a simple guess?", comparison.verdict, None)
    metrics = [*dict.fromkeys([comparison.metric, judging_metric(results.analysis.lens), R2])]
    entries = [each for each in comparison.entries if each.model is not None][:_MOST_LINES]
    columns = (metric_column(metric, [each.value(metric) for each in entries]) for metric in metrics)
    rows = [*zip([each.name for each in entries], *columns, strict=True)]
    are_all = len(results.scores) <= _MOST_LINES
    header = ["Model" if are_all else f"The best of {len(results.scores)}", *(each.label for each in metrics)]
    return Ranking("Which model is best?", comparison.verdict, Listing(header, rows))


def _groups(card: Scorecard) -> Ranking:
    shown, lines, count = card.results.analysis.shown, card.worst[:_MOST_LINES], len(card.groups.rows)
    measures = [
        Measure("share", "Share of error", model=shown),
        *(Measure("metric", each.label, model=shown, metric=each) for each in (card.judge, BIAS)),
    ]
    columns = map(measure_column, measures, card.figures(measures, lines).T.tolist())
    rows = [*zip(map(card.name, lines.tolist()), *columns, strict=True)]
    heading = (
        f"Worst groups: {len(rows)} of {words.count(count)}"
        if count > len(rows)
        else "Groups, the worst first"
    )
    return Ranking(heading, "", Listing([card.groups.title, *(each.label for each in measures)], rows))
