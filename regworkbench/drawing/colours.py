"""The look of each role in a figure, on a light and on a dark ground."""

from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette, QPen

from regworkbench.figures.figure import GROUP_ROLES, Role

# Blue, orange, green and purple stay apart for colour-blind readers.
_ON_LIGHT = {
    "main": "#1f6fb5",
    "second": "#d9720b",
    "third": "#0b8f6b",
    "fourth": "#a8509b",
    "corrected": "#0b8f6b",
    "selected": "#e08a00",
}
_ON_DARK = {
    "main": "#5fb0f0",
    "second": "#f2a24a",
    "third": "#3cc79f",
    "fourth": "#dc96d2",
    "corrected": "#3cc79f",
    "selected": "#ffd24d",
}
# Okabe and Ito's colour-blind safe set, with a wine red for its yellow, which white paper would swallow.
_ON_LIGHT |= zip(
    GROUP_ROLES,
    ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#222222", "#882255"),
    strict=True,
)
_ON_DARK |= zip(
    GROUP_ROLES,
    ("#3d8fe0", "#e69f00", "#12b388", "#dc8fba", "#9adcff", "#e8641b", "#f2f2f2", "#f0e442"),
    strict=True,
)
_INK_SHARES = {
    "other": 0.36,
    "faint": 0.25,
    "excluded": 0.58,
    "beyond": 0.58,
    "reference": 0.6,
    "mean": 0.9,
    "limit": 0.9,
}
_DASHES: dict[Role, list[float]] = {
    "limit": [5, 3],
    "second": [4, 1.5],
    "third": [1, 1.5],
    "fourth": [5, 1.5, 1, 1.5],
    "group 2": [4, 1.5],
    "group 3": [1, 1.5],
    "group 4": [5, 1.5, 1, 1.5],
    "group 5": [8, 2],
    "group 6": [2, 2],
    "group 7": [4, 1, 1, 1, 1, 1],
    "group 8": [1, 3],
}


@dataclass(frozen=True)
class Colours:
    paper: str
    ink: str

    @classmethod
    def of(cls, palette: QPalette) -> "Colours":
        return cls(palette.base().color().name(), palette.text().color().name())

    @cached_property
    def is_dark(self) -> bool:
        return QColor(self.paper).lightness() < QColor(self.ink).lightness()

    def shade(self, ink_share: float) -> QColor:
        return blend(QColor(self.paper), QColor(self.ink), ink_share)

    @property
    def quiet_text(self) -> QColor:
        return self.shade(0.68)

    def of_role(self, role: Role) -> QColor:
        if role in _INK_SHARES:
            return self.shade(_INK_SHARES[role])
        return QColor((_ON_DARK if self.is_dark else _ON_LIGHT)[role])

    def of_bar(self, role: Role) -> QColor:
        return self.shade(0.22) if role == "excluded" else self.of_role(role)

    def pen(self, role: Role, thin: bool = False) -> QPen:
        pen = QPen(self.of_role(role), 1 if thin or role in _INK_SHARES else 2)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        if role in _DASHES and not thin:
            pen.setDashPattern(_DASHES[role])
        return pen


PRINT = Colours("#ffffff", "#1c2127")


def blend(start: QColor, end: QColor, share: float) -> QColor:
    return QColor(
        round(start.red() + (end.red() - start.red()) * share),
        round(start.green() + (end.green() - start.green()) * share),
        round(start.blue() + (end.blue() - start.blue()) * share),
    )
