"""The whole scorecard as bare numbers, for a spreadsheet."""

import math
from collections.abc import Iterator, Sequence

from regworkbench.analysis.wording.effects import filter_text
from regworkbench.arrays import Floats, Integers
from regworkbench.figures.figure import titled
from regworkbench.insights.groups.scorecard import Measure, Scorecard


def sheet_header(card: Scorecard, measures: Sequence[Measure]) -> list[str]:
    unit = card.results.analysis.unit
    return [card.groups.title, *(titled(each.title, each.unit(unit)) for each in measures)]


def sheet_rows(card: Scorecard, lines: Integers, figures: Floats) -> Iterator[list[str | float]]:
    """A figure that is not defined leaves its cell empty."""
    for line, values in zip(lines.tolist(), figures, strict=True):
        yield [card.name(line), *("" if math.isnan(value) else value for value in values.tolist())]


def sheet_notes(card: Scorecard, measures: Sequence[Measure]) -> list[str]:
    """What a reader of the bare numbers must know."""
    source = card.results.source
    signs = dict.fromkeys(each.metric.sign for each in measures if each.metric)
    notes = (card.share_note, card.warning, *signs, str(source.counts), filter_text(source.analysis))
    return [*filter(None, notes)]
