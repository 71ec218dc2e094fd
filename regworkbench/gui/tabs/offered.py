"""The pages' titles in order, and when each has something to show. It imports none of the pages."""

from collections.abc import Callable

from regworkbench.analysis.results import Results
from regworkbench.insights.side_by_side import set_conditions
from regworkbench.insights.time.axis import time_column
from regworkbench.tables import guess_columns

HAS_CONTENT: dict[str, Callable[[Results], object]] = {
    "Overview": lambda _: True,
    "Targets": lambda results: guess_columns(results.source.table).targets,
    "Training and test": set_conditions,
    "Compare": lambda results: len(results.analysis.models) > 1 or results.table.row_count >= 10,
    "Groups": lambda results: len(results.table.names) > 1 + len(results.analysis.models),
    "Over time": lambda results: results.table.row_count >= 12 or time_column(results),
    "Patterns": lambda results: results.table.row_count >= 8,
    "Rows": lambda _: True,
}
