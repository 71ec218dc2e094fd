"""A report's elements as plain text, for a terminal or the clipboard."""

from collections.abc import Iterable, Iterator

from regworkbench import words
from regworkbench.analysis.results import Results
from regworkbench.insights.digest import Digest
from regworkbench.progress import no_progress
from regworkbench.report import sections
from regworkbench.report.elements import Element, Listing, Text, text_of
from regworkbench.report.side_by_side import side_by_side

_MOST_EXCLUDED = 50
_LINE_LETTERS, _GAP = 120, "  "


def terminal_report(results: Results, digest: Digest | None, with_groups: bool = True) -> str:
    elements = [*sections.summary(results), *sections.metrics(results, digest), *side_by_side(results)]
    if digest:
        elements += sections.findings(digest)
    if digest or len(results.scores) > 1:
        elements += sections.comparison(results, digest)
    if with_groups:
        elements += sections.by_group(sections.reported_scorecard(results, no_progress), no_progress)
    if digest or results.analysis.lens.target is not None:
        elements += sections.change_over_time(results)
    if (source := results.source).analysis.exclusions:
        elements += sections.excluded(source, _MOST_EXCLUDED, "A CSV or Excel report lists them all.")
    return words.printable(
        "\n".join(_lines([*elements, *sections.corrected(source), *sections.skipped(source)]))
    )


def _lines(elements: Iterable[Element]) -> Iterator[str]:
    for element in elements:
        match element:
            case Text(text, "heading"):
                yield f"\n{text}"
            case Text(text, style):
                yield f"- {text}" if style == "bullet" else text
            case Listing():
                for part in element.parts([each + len(_GAP) for each in _widths(element)], _LINE_LETTERS):
                    yield ""
                    yield from _aligned(part)


def _texts(listing: Listing) -> list[list[str]]:
    return [[" ".join(text_of(cell).split()) for cell in row] for row in (listing.header, *listing.rows)]


def _widths(listing: Listing) -> list[int]:
    return [max(map(len, column)) for column in zip(*_texts(listing), strict=True)]


def _aligned(listing: Listing) -> Iterator[str]:
    widths = _widths(listing)
    for row in _texts(listing):
        cells = (
            cell.rjust(width) if place in listing.figures else cell.ljust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        yield _GAP.join(cells).rstrip()
