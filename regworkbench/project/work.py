"""All that a user would want back tomorrow."""

from dataclasses import dataclass

from regworkbench.analysis.choices import Analysis
from regworkbench.tables import Joined, Source, Table


@dataclass(frozen=True)
class ReportDetails:
    title: str = ""
    author: str = ""
    notes: str = ""


@dataclass(frozen=True)
class Work:
    table: Table
    analysis: Analysis | None
    """None until the columns are chosen."""
    details: ReportDetails = ReportDetails()


def sources_of(table: Table) -> list[Source]:
    """The files that nothing may be written over."""
    return [table.source, *([table.recipe.source] if isinstance(table.recipe, Joined) else [])]
