"""The one report document that every format writes out."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeVar, cast

from regworkbench.analysis.results import Results
from regworkbench.figures.chart import Chart, ChartRecipe
from regworkbench.insights.digest import Digest, digest
from regworkbench.insights.groups.scorecard import Scorecard
from regworkbench.insights.time.periods import PeriodScores, reported_periods
from regworkbench.progress import Progress, part_of
from regworkbench.project.work import ReportDetails, Section
from regworkbench.report import sections
from regworkbench.report.elements import Element, Text
from regworkbench.report.sections.brief import Brief, brief_of
from regworkbench.report.side_by_side import side_by_side

Part = TypeVar("Part")


@dataclass
class Report:
    results: Results
    details: ReportDetails = field(default_factory=ReportDetails)
    known_digest: Digest | None = None
    """Saves working it out again."""
    made: datetime = field(default_factory=lambda: datetime.now().astimezone())
    worked_out: dict[Hashable, Any] = field(default_factory=dict, repr=False, compare=False)
    """What does not depend on `details`, so that a copy with other details shares it."""

    @property
    def title(self) -> str:
        return sections.title_of(self.results, self.details)

    def _once(self, key: Hashable, make: Callable[[], Part]) -> Part:
        if key not in self.worked_out:
            self.worked_out[key] = make()
        return cast(Part, self.worked_out[key])

    def digest(self, progress: Progress) -> Digest:
        return self.known_digest or self._once("digest", lambda: digest(self.results, progress))

    def brief(self, progress: Progress) -> Brief:
        found, card = self.digest(part_of(progress, 0, 0.8)), self.scorecard(part_of(progress, 0.8, 1))
        return self._once("brief", lambda: brief_of(self.results, found, card, self.periods()))

    def scorecard(self, progress: Progress) -> Scorecard | None:
        card = self._scorecard_or_refusal(progress)
        return None if isinstance(card, str) else card

    def _scorecard_or_refusal(self, progress: Progress) -> Scorecard | str:
        return self._once("scorecard", lambda: sections.reported_scorecard(self.results, progress))

    def periods(self) -> PeriodScores | None:
        return self._once("periods", lambda: reported_periods(self.results))

    def chart(self, recipe: ChartRecipe) -> Chart:
        return self._once(recipe, lambda: recipe(self.results))

    def elements(
        self,
        progress: Progress,
        most_excluded: int,
        rest_are: str,
        with_periods: bool = False,
        left_out: Collection[Section] = (),
    ) -> Iterator[Element]:
        """The whole report, with up to `most_excluded` exclusions; `rest_are` says where more are.

        `with_periods` adds a table of every period, for which pages have no room.
        """
        results = self.results
        found = self.digest(part_of(progress, 0, 0.7))

        def section(name: Section, *parts: Iterable[Element]) -> list[Element]:
            if name in left_out:
                return []
            return self._once((name, with_periods), lambda: [each for part in parts for each in part])

        yield from sections.opening(results, self.details, self.made)
        yield from section(
            "metrics",
            [Text("Metrics", "heading")],
            sections.metrics(results, found),
            side_by_side(results, part_of(progress, 0.7, 0.8)),
        )
        yield from section("plots", sections.plots())
        yield from section("findings", sections.findings(found))
        yield from section("models", sections.comparison(results, found))
        card = self._scorecard_or_refusal(part_of(progress, 0.8, 0.9))
        yield from section("groups", sections.by_group(card, part_of(progress, 0.9, 1)))
        yield from section("time", sections.over_time(self.periods(), with_periods))
        yield from sections.excluded(results.source, most_excluded, rest_are)
        yield from sections.corrected(results.source)
        yield from sections.skipped(results.source)
        yield from sections.about(results, self.made)
