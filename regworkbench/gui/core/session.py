"""The open table, its history and its results. Panels read from here, and change it through `edit`."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from regworkbench import words
from regworkbench.analysis.choices import Analysis
from regworkbench.analysis.excluding_totals import excluding_the_rest, toggling_total
from regworkbench.analysis.exclusions import BLOCK_ROWS, NO_ROWS
from regworkbench.analysis.grouping import Grouping
from regworkbench.analysis.history import History, State
from regworkbench.analysis.results import Results, evaluate, rows_to_read
from regworkbench.analysis.totals.roll_up import RollUp
from regworkbench.arrays import Rows, distinct
from regworkbench.errors import UserError
from regworkbench.gui.core.jobs import Jobs, is_quick, scan_cost, sort_cost
from regworkbench.insights.guesses import guesses_behind
from regworkbench.progress import Progress
from regworkbench.tables import Guess, Source, Table

if TYPE_CHECKING:
    from regworkbench.insights.digest import Digest

Move = Callable[[History], History]
READING_REST = "rest"
"""The channel on which a large file's other columns are read. The checks wait for them."""
_PAUSE_BEFORE_DIGEST_MS = 250
"""So that a run of clicks has the processor to itself."""
_UNNOTICED_WAIT_MS = 50
"""Greying the window for less would only flicker, and hold up the answer."""


class Session(QObject):
    opened = Signal()
    """Another table, or none. `changed` follows."""
    rows_replaced = Signal()
    """Another table, or other totals, so that row positions from before mean nothing. `changed` follows."""
    changed = Signal()
    pending_changed = Signal()
    kept_waiting = Signal()
    """Results have been pending for long enough that the old ones should look it."""
    digest_changed = Signal()
    guesses_changed = Signal()
    selection_changed = Signal()
    hover_changed = Signal()
    tool_changed = Signal()
    refused = Signal(object, object)
    """A `UserError`, and a function that tries the same again."""

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = jobs
        self.table: Table | None = None
        self.history: History | None = None
        self.results: Results | None = None
        """Of what is scored: the rows, or their totals. The selection and the hover are about these."""
        self.digest: Digest | UserError | None = None
        """None while it is being worked out."""
        self.guesses: list[Guess] = []
        self.changed_sources: tuple[Source, ...] = ()
        """Those that hold something else on the disk by now."""
        self.selection: Rows = NO_ROWS
        self.hovered: int | None = None
        self.tool = "click"
        self._moves: list[Move] = []
        self._digest_timer = QTimer(self, singleShot=True, interval=_PAUSE_BEFORE_DIGEST_MS)
        self._digest_timer.timeout.connect(self._work_out_digest)
        self._waiting_timer = QTimer(self, singleShot=True, interval=_UNNOTICED_WAIT_MS)
        self._waiting_timer.timeout.connect(self.kept_waiting)

    @property
    def is_pending(self) -> bool:
        """Whether `results` are about to be replaced."""
        return bool(self._moves)

    @property
    def source(self) -> Results | None:
        """The results of the rows of `table`, with the user's own analysis."""
        return self.results and self.results.source

    @property
    def ready_digest(self) -> "Digest | None":
        """None also where it failed, or was stopped."""
        return None if isinstance(self.digest, UserError) else self.digest

    def open(self, table: Table | None, results: Results | None) -> None:
        self.changed_sources = ()
        self._replace(
            History((State(table, results.analysis if results else None),)) if table else None, results
        )

    def change_table(self, label: str, table: Table, results: Results | None) -> None:
        """One undo step that puts another table in place of the open one."""
        if self.history:
            self._replace(self.history.after(results.analysis if results else None, label, table), results)

    def _replace(self, history: History | None, results: Results | None) -> None:
        self.jobs.drop("evaluate")
        self._settle((history, results), is_other_table=True)

    def use_table(self, table: Table) -> None:
        """Swap in a table of the same rows, once the user has said how an unclear column reads."""
        self.table = table
        self.history = self.history and self.history.with_table(table)
        if self.results:
            self._move(lambda history: history, heavy=True)

    def amend(self, table: Table, change: Callable[[Analysis], Analysis]) -> None:
        """Make a change that is not the user's to all the history of `table`."""
        self._move(lambda history: history.amended(table, change))
        self._digest_timer.start()

    def start(self, choose: Callable[[Table], Analysis]) -> None:
        """The first choice of columns, for a table that did not make them clear."""
        if not (history := self.history):
            return

        def work(progress: Progress) -> tuple[History, Results]:
            analysis = choose(table := history.now.table)
            return history.begun(analysis), evaluate(table, analysis, None, progress)

        failed = partial(self._refuse, partial(self.start, choose))
        self.jobs.run("evaluate", work, self._settle, failed=failed, label="Scoring")

    def edit(self, label: str, change: Callable[[Analysis], Analysis], heavy: bool = False) -> None:
        """One undo step. `heavy` says that `change` itself takes too long for the UI thread."""
        table = self.table

        def move(history: History) -> History:
            # An undo that is still being worked out may have brought back a table that the edit is not about.
            is_current = history.now.table.numbering is (table and table.numbering)
            return (
                history.after(change(history.now.analysis), label)
                if history.now.analysis and is_current
                else history
            )

        self._move(move, heavy)

    def note_changed_sources(self, sources: tuple[Source, ...]) -> None:
        sources = tuple(source for source in sources if self.table and source in self.table.sources)
        if sources != self.changed_sources:
            self.changed_sources = sources
            self.guesses_changed.emit()

    def undo(self) -> None:
        self._move(History.undone)

    def redo(self) -> None:
        self._move(History.redone)

    def toggle(self, row: int) -> None:
        """Exclude or restore a row or a total. One that is excluded again gets its last reason back."""
        if not ((results := self.results) and (history := self.history)):
            return
        is_excluded = row in results.analysis.exclusions
        name = f"{results.row_word} {results.table.row_numbers([row])[0]}"
        label = f"restore {name}" if is_excluded else f"exclude {name}"
        if roll_up := results.roll_up:
            change = partial(toggling_total, results, history, row)
            self.edit(label, change, heavy=not is_quick(_cost_of_totals(roll_up, np.array([row]))))
        else:
            reason = history.last_reason(row)
            self.edit(label, lambda analysis: analysis.toggling(row, reason))

    def exclude(self, rows: Rows, reason: str | None = None) -> None:
        """Of a total, the rows that were excluded already keep their reasons."""
        if self.results and self.results.roll_up:
            self._edit_rows("exclude {rows}", rows, partial(excluding_the_rest, reason=reason))
        else:
            self._edit_rows("exclude {rows}", rows, partial(Analysis.excluding, reason=reason))

    def restore(self, rows: Rows) -> None:
        self._edit_rows("restore {rows}", rows, Analysis.restoring)

    def give_reason(self, rows: Rows, reason: str) -> None:
        """Give `reason` to those of `rows` that are excluded."""
        self._edit_rows(
            "reason for {rows}",
            rows,
            lambda analysis, rows: analysis.excluding(rows[analysis.exclusions.holds(rows)], reason),
        )

    def set_predictors(self, column: str, count: int) -> None:
        self.edit("predictor count", lambda analysis: analysis.with_predictors(column, count))

    def add_up_by(self, keys: tuple[Grouping, ...]) -> None:
        self.edit("adding up" if keys else "scoring each row", partial(replace, add_up_by=keys))

    def remove_filter(self, column: str) -> None:
        self.edit("removal of a filter", lambda analysis: analysis.without_filter(column))

    def select(self, rows: Rows) -> None:
        """Select these rows, which must be in ascending order."""
        self.jobs.drop("select")
        if len(rows) or len(self.selection):
            self.selection = rows
            self.selection_changed.emit()

    def find_and_select(self, find: Callable[[], Rows], add: bool = False, size: int | None = None) -> None:
        """Select the rows that `find` returns. `size` is how many rows it visits, if not all of them."""
        earlier = self.selection if add else NO_ROWS
        size = self.table.row_count if size is None and self.table else size or 0
        self.jobs.run(
            "select",
            lambda _: distinct(earlier, find()) if len(earlier) else find(),
            self.select,
            label="Selecting",
            cost=scan_cost(size + len(earlier)),
        )

    def hover(self, row: int | None) -> None:
        if row != self.hovered:
            self.hovered = row
            self.hover_changed.emit()

    def use_tool(self, tool: str) -> None:
        self.tool = tool
        self.tool_changed.emit()

    def _edit_rows(self, label: str, rows: Rows, change: Callable[[Analysis, Rows], Analysis]) -> None:
        """`label` names the undo step, with {rows} standing for their count.

        `change` is given rows of the table, where `rows` are totals too.
        """
        if not (results := self.results):
            return
        label = label.format(rows=words.counted(len(rows), results.row_word))
        if roll_up := results.roll_up:
            is_heavy = not is_quick(_cost_of_totals(roll_up, rows))
            self.edit(label, lambda analysis: change(analysis, roll_up.rows_in(rows)), is_heavy)
            return
        cost = sort_cost(len(rows))
        if is_quick(cost):  # each block that holds one of the rows is rewritten too
            cost += BLOCK_ROWS * len(np.unique(rows // BLOCK_ROWS))
        self.edit(label, lambda analysis: change(analysis, rows), heavy=not is_quick(cost))

    def _move(self, move: Move, heavy: bool = False) -> None:
        """Moves queue up while an evaluation runs, and take effect together or not at all."""
        history, previous = self.history, self.source
        if not history:
            return
        retry, cost = partial(self._move, move, heavy), math.inf
        if not heavy and not self._moves:
            moved = move(history)
            if moved == history:
                self.changed.emit()  # puts back any control that showed the attempt
                return
            move = lambda _: moved  # noqa: E731 - it takes the place of the argument
            if previous and moved.now.analysis and moved.now.table is previous.table:
                cost = rows_to_read(previous, moved.now.analysis)
        moves = self._moves = [*self._moves, move]

        def work(progress: Progress) -> tuple[History, Results | None]:
            reached = history
            for each in moves:
                reached = each(reached)
            table, analysis = reached.now.table, reached.now.analysis
            if analysis and analysis.date_column not in (None, previous and previous.analysis.date_column):
                table.dates(analysis.date_column or "")  # asks now, if day and month are unclear
            return reached, evaluate(table, analysis, previous, progress) if analysis else None

        failed = partial(self._refuse, retry)
        self.jobs.run(
            "evaluate",
            work,
            self._settle,
            failed=failed,
            abandoned=self._end_pending,
            label="Updating",
            cost=cost,
        )
        if self._moves:
            self.pending_changed.emit()
            if not self._waiting_timer.isActive():
                self._waiting_timer.start()

    def _settle(self, outcome: tuple[History | None, Results | None], is_other_table: bool = False) -> None:
        earlier, (self.history, source) = self.results, outcome
        self.results = source and source.scored()
        table = self.history.now.table if self.history else None
        is_other_table = is_other_table or table is not self.table
        if is_other_table or (earlier and earlier.roll_up) is not (source and source.roll_up):
            self.jobs.drop("select")
            self.table, self.selection, self.hovered, self._moves = table, NO_ROWS, None, []
            self.rows_replaced.emit()
        if is_other_table:
            self.opened.emit()
        if is_other_table or not (earlier and source and _have_same_guesses(earlier.source, source)):
            self._find_guesses()
        self.digest = None
        self.jobs.drop("digest")
        self._digest_timer.start()
        self._end_pending()

    def _end_pending(self) -> None:
        self._moves = []
        self._waiting_timer.stop()
        with self.jobs.after_next_paint():
            self.changed.emit()

    def _refuse(self, retry: Callable[[], None], error: UserError) -> None:
        self._end_pending()
        self.refused.emit(error, retry)

    def _find_guesses(self) -> None:
        def found(guesses: list[Guess]) -> None:
            self.guesses = guesses
            self.guesses_changed.emit()

        table, results = self.table, self.source
        of_table = [*table.guesses] if table else []
        self.jobs.run(
            "guesses",
            lambda _: guesses_behind(results) if results else of_table,
            found,
            cost=sort_cost(table.row_count if table else 0),
        )

    def _work_out_digest(self) -> None:
        if (results := self.results) and READING_REST not in self.jobs.running:
            stopped = partial(
                self._digest_ready, UserError("The checks were stopped. They run again after any change.")
            )
            work = partial(_digest, results)
            self.jobs.run(
                "digest",
                work,
                self._digest_ready,
                failed=self._digest_ready,
                abandoned=stopped,
                label="Checking",
            )

    def _digest_ready(self, outcome: "Digest | UserError") -> None:
        self.digest = outcome
        self.digest_changed.emit()


def _digest(results: Results, progress: Progress) -> "Digest":
    from regworkbench.insights.digest import digest  # the first plots do not wait for every check to load

    return digest(results, progress)


def _cost_of_totals(roll_up: RollUp, totals: Rows) -> int:
    """Of finding their rows, and of sorting those among the exclusions."""
    return (len(roll_up.totals) if len(totals) > 1 else 0) + sort_cost(int(roll_up.sizes[totals].sum()))


def _have_same_guesses(one: Results, other: Results) -> bool:
    return one.basis is other.basis and one.analysis.structure == other.analysis.structure
