"""All that a user would want back tomorrow."""

from dataclasses import dataclass
from typing import Literal, get_args

from regworkbench.analysis.choices import Analysis
from regworkbench.tables import Table

Section = Literal["metrics", "plots", "findings", "models", "groups", "time"]
"""A part of the pages that can be left out. The audit is none of them."""
SECTIONS: tuple[Section, ...] = get_args(Section)
MOST_LOGO_BYTES = 500_000


@dataclass(frozen=True)
class ReportDetails:
    title: str = ""
    author: str = ""
    notes: str = ""
    one_page: bool = False
    left_out: frozenset[Section] = frozenset()
    logo: bytes = b""
    """A PNG picture."""

    def has(self, section: Section) -> bool:
        return section not in self.left_out

    @property
    def texts(self) -> dict[str, str]:
        return {"title": self.title, "author": self.author, "notes": self.notes}


@dataclass(frozen=True)
class Work:
    table: Table
    analysis: Analysis | None
    """None until the columns are chosen."""
    details: ReportDetails = ReportDetails()
