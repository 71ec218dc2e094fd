"""Save a report in any format. The window and the command line both come through here."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from regworkbench.progress import Progress, no_progress
from regworkbench.report.document import Report
from regworkbench.report.excel.workbook import write_excel
from regworkbench.report.pages import write_pdf
from regworkbench.report.spreadsheets.as_csv import write_metrics_csv, write_rows_csv
from regworkbench.saving import atomic_write
from regworkbench.tables.limits import has_room

_ROOM_TO_WRITE = 100 * 10**6
"""Qt aborts the process when one of its allocations fails."""


@dataclass(frozen=True)
class Format:
    name: str
    description: str
    suffix: str
    write: Callable[[Report, BinaryIO, Progress], None]
    file_name: str = "report"


PDF = Format("PDF report", "To read and send on, with plots and findings", ".pdf", write_pdf)
EXCEL = Format("Excel workbook", "Scorecards, charts and every row", ".xlsx", write_excel)
METRICS_CSV = Format(
    "CSV of the metrics", "At full precision, with exclusions", ".csv", write_metrics_csv, "metrics"
)
ROWS_CSV = Format("CSV of every row", "With its residual and status", ".csv", write_rows_csv, "rows")
FORMATS = (PDF, EXCEL, METRICS_CSV, ROWS_CSV)


def export(
    report: Report, path: Path, kind: Format, progress: Progress = no_progress, project: Path | None = None
) -> None:
    """Write the report to `path`, unless that is one of the table's sources or the open `project`."""
    if not has_room(_ROOM_TO_WRITE):
        raise MemoryError
    with atomic_write(path, report.results.table.sources, project=project) as file:
        kind.write(report, file, progress)
