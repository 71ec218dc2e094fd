"""The scorecard, in a report that is read."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from regworkbench import words
from regworkbench.analysis.column_format import ColumnFormat
from regworkbench.analysis.results import Results
from regworkbench.errors import UserError
from regworkbench.figures.groups import GroupBars, charted_groups
from regworkbench.insights.groups.scorecard import Measure, Scorecard, scorecard
from regworkbench.progress import Progress
from regworkbench.report.elements import Cell, Charts, Element, Number, Text, figures_by_name, metric_column

MOST_GROUPS_LISTED = 60


def reported_scorecard(results: Results, progress: Progress) -> Scorecard | str:
    """That of the analysis's groups, or else why they are refused, which is empty where it has none."""
    try:
        grouping = results.source.analysis.grouping
        return scorecard(results, grouping, progress) if grouping else ""
    except UserError as refusal:
        return str(refusal)


def by_group(card: Scorecard | str, progress: Progress) -> Iterator[Element]:
    """The section for what `reported_scorecard` gave."""
    if isinstance(card, str):
        yield from [Text(card, "quiet")] if card else []
        return
    yield Text(f"By {card.groups.title}", "heading")
    yield from map(Text, filter(None, (card.groups.fold_summary(), card.warning)))
    height = min(90 + 16 * len(charted_groups(card)), 330)
    yield Charts([partial(GroupBars, card=card, metric=card.judge)], height)
    yield Text(card.share_note, "quiet")
    if (count := len(card.groups.rows)) > MOST_GROUPS_LISTED:
        yield Text(
            f"These are the worst {MOST_GROUPS_LISTED} of {words.count(count)} groups. "
            "The Groups sheet of the Excel report holds them all.",
            "quiet",
        )
    measures, lines = card.measures(), card.lines(MOST_GROUPS_LISTED)
    figures = card.figures(measures, lines, progress).T.tolist()
    columns = [
        (each.title, measure_column(each, values)) for each, values in zip(measures, figures, strict=True)
    ]
    names = [*map(card.name, lines.tolist())]
    yield figures_by_name(
        card.groups.title, names, [(title, cells) for title, cells in columns if any(cells)]
    )


def measure_column(measure: Measure, values: Sequence[float]) -> list[Cell]:
    """The cells of a column of the scorecard. One that is not defined is empty."""
    if measure.metric:
        return metric_column(measure.metric, [None if math.isnan(value) else value for value in values])
    write = measure.text if measure.kind == "share" else ColumnFormat.of(values).text
    return ["" if math.isnan(value) else Number(value, write(value)) for value in values]
