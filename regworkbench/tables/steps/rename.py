"""A new name for a column, such as a model that was named after its file."""

from dataclasses import dataclass, field, replace
from typing import Self

from regworkbench.errors import UserError
from regworkbench.progress import Progress
from regworkbench.tables.roles.scored import guess_columns
from regworkbench.tables.table import Reader, Step, Table


@dataclass(frozen=True)
class Rename(Step):
    type: str = field(default="rename", kw_only=True)
    column: str
    name: str

    def describe(self) -> str:
        return f"Rename “{self.column}” to “{self.name}”"

    def result(self, table: Table, read: Reader, progress: Progress) -> tuple[Self, Table]:
        old, new = table.column(self.column), " ".join(self.name.split())
        if not new or (new != old and new in table.names):
            raise UserError(f"The table has a column “{new}” already." if new else "A column needs a name.")
        # The new name may no longer say that the column is a model, so each keeps its part.
        roles, columns = guess_columns(table), dict(table.columns)
        if roles.actual and roles.predicted:
            columns |= {name: replace(columns[name], role="predicted") for name in roles.predicted}
            columns[roles.actual] = replace(columns[roles.actual], role="actual")
        renamed = {new if name == old else name: column for name, column in columns.items()}
        return replace(self, column=old, name=new), replace(table, columns=renamed)
