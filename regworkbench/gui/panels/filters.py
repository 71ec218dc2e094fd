"""The filter's conditions, each of which can be changed or removed."""

from functools import partial
from typing import TYPE_CHECKING

from regworkbench import words
from regworkbench.analysis.filters import Condition
from regworkbench.gui.widgets import STRETCH, Fold, Link, clear, column, holder, icon_button, label, row

if TYPE_CHECKING:
    from regworkbench.gui.bench import Bench


class Filters(Fold):
    def __init__(self, bench: "Bench") -> None:
        self._list = column(spacing=6)
        super().__init__(
            "Filter", holder(column(self._list, Link("Add a filter…", bench.excluding.add_filter)))
        )
        self._bench = bench
        self._shown: tuple[Condition, ...] = ()
        bench.session.changed.connect(self._refresh)

    def _refresh(self) -> None:
        results = self._bench.session.results
        conditions = results.analysis.filters if results else ()
        if conditions == self._shown:
            return
        self._shown = conditions
        self.heading.setText(f"Filter ({len(conditions)})" if conditions else "Filter")
        self.heading.setChecked(
            self.heading.isChecked() or bool(conditions)
        )  # a filter is never out of sight
        clear(self._list)
        for condition in conditions:
            remove = icon_button(
                "remove", "Remove this filter", partial(self._bench.session.remove_filter, condition.column)
            )
            change = Link("Change…", partial(self._bench.excluding.add_filter, condition.column))
            text = label(words.shortened(str(condition), 140))
            self._list.addWidget(holder(column(text, row(change, STRETCH, remove), spacing=0)))
