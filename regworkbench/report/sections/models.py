"""The comparison of models and baselines, in a report."""

import math
from collections.abc import Iterator

from regworkbench import words
from regworkbench.analysis.results import Results
from regworkbench.analysis.wording import effects
from regworkbench.figures.distribution import ErrorRanges
from regworkbench.insights.compare.leaderboard import leaderboard_metrics, model_entries
from regworkbench.insights.compare.value_added import Gain, ValueAdded
from regworkbench.insights.digest import Digest
from regworkbench.report.elements import (
    Cell,
    Charts,
    Element,
    Number,
    Text,
    count_cell,
    figures_by_name,
    metric_column,
)


def comparison(results: Results, digest: Digest | None) -> Iterator[Element]:
    entries = model_entries(results)
    several = len(entries) > 1
    yield Text("Which model is best?" if several else "Better than a simple guess?", "heading")
    if digest:
        yield from (Text(text) for text in (digest.comparison.verdict, *digest.comparison.notes) if text)
        entries = [*digest.comparison.entries]
    close = digest.comparison.close if digest else frozenset()
    notes = ["≈ marks the models that the best one does not clearly beat."] if close else []
    notes += [f"{entry.name}: {entry.note}" for entry in entries if entry.note]
    notes += filter(None, [effects.predictor_caveat(results)])
    columns: list[tuple[str, list[Cell]]] = [
        (metric.label, metric_column(metric, [entry.value(metric) for entry in entries]))
        for metric in leaderboard_metrics(results.analysis.lens)
    ]
    counts = ["" if entry.model is None else count_cell(entry.score.predictors) for entry in entries]
    columns.append(("Predictors", [*counts]))
    yield figures_by_name("Model", [entry.label(close) for entry in entries], columns)
    if several:
        rows = words.counted(results.counts.used, results.row_word)
        yield Text(f"Models are scored on the {rows} that they share.", "quiet")
    yield from (Text(note, "quiet") for note in notes)
    if several:
        yield Charts([ErrorRanges], 200)
    if digest and (added := digest.comparison.value_added):
        yield from _value_added(added)


def _value_added(added: ValueAdded) -> Iterator[Element]:
    def cell(gain: Gain | None) -> Cell:
        if gain is None:
            return ""
        return Number(gain.amount, added.text(gain)) if math.isfinite(gain.amount) else added.text(gain)

    yield Text(added.title, "heading")
    columns = [
        (header, [cell(gains.get(key)) for gains in added.gains.values()])
        for key, header in added.headers.items()
    ]
    yield figures_by_name("Model", [*added.gains], columns)
    yield Text(added.note, "quiet")
