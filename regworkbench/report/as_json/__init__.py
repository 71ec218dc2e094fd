"""The report as JSON, for other programs."""

from regworkbench.report.as_json.report import json_report

__all__ = ["json_report"]
