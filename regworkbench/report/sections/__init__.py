"""Each part of a report."""

from regworkbench.report.sections.audit import (
    corrected,
    correction_listing,
    excluded,
    exclusion_listing,
    skipped,
)
from regworkbench.report.sections.charts import plots
from regworkbench.report.sections.front import about, findings, opening, provenance, summary, title_of
from regworkbench.report.sections.metric_table import metrics
from regworkbench.report.sections.models import comparison
from regworkbench.report.sections.periods import change_over_time, over_time
from regworkbench.report.sections.scorecard import by_group, reported_scorecard

__all__ = [
    "about",
    "by_group",
    "change_over_time",
    "comparison",
    "corrected",
    "correction_listing",
    "excluded",
    "exclusion_listing",
    "findings",
    "metrics",
    "opening",
    "over_time",
    "plots",
    "provenance",
    "reported_scorecard",
    "skipped",
    "summary",
    "title_of",
]
