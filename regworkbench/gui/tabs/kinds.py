"""Every page. The first plots do not wait for this to be imported."""

from regworkbench.gui.tabs.compare import Compare
from regworkbench.gui.tabs.groups import ByGroup
from regworkbench.gui.tabs.over_time import ByTime
from regworkbench.gui.tabs.overview import Overview
from regworkbench.gui.tabs.patterns import Patterns
from regworkbench.gui.tabs.rows import AllRows
from regworkbench.gui.tabs.side_by_side import Sets, Targets
from regworkbench.gui.tabs.tab import Tab

_PAGES: tuple[type[Tab], ...] = (Overview, Targets, Sets, Compare, ByGroup, ByTime, Patterns, AllRows)
PAGE_OF_TITLE = {kind.title: kind for kind in _PAGES}
PAGE_OF_VIEW: dict[str, type[Tab]] = {
    "compare": Compare,
    "sets": Sets,
    "groups": ByGroup,
    "time": ByTime,
    "against": Patterns,
}
"""Where a finding's evidence is shown, if not on the first page."""
