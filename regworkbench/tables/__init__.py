"""From a file to a `Table`: layout, numbers, dates, shapes and column guesses."""

from regworkbench.tables.in_memory import table_from
from regworkbench.tables.options import Ambiguous, Reading, ReadOptions
from regworkbench.tables.origin import Joined, Source, Widened
from regworkbench.tables.table import Table

__all__ = ["Ambiguous", "Joined", "ReadOptions", "Reading", "Source", "Table", "Widened", "table_from"]
