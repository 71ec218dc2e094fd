"""The user guide, from the same file as the one in docs/."""

from importlib.resources import files

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QKeyEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QLineEdit, QListWidget, QTextBrowser, QTextEdit, QWidget

from regworkbench.drawing.text import paragraphs
from regworkbench.gui.dialogs.dialog import Dialog
from regworkbench.gui.widgets.layouts import column, holder, row
from regworkbench.gui.widgets.text import label, set_text

_FOLDER = files("regworkbench.guide")
_PICTURE_WIDTH = 680


def read_pictures(pixel_ratio: float) -> dict[str, QImage]:
    """The guide's pictures by name, at the size that they are shown. It takes too long for the UI thread."""
    pictures = {}
    for file in (each for each in _FOLDER.iterdir() if each.name.endswith(".png")):
        picture = QImage.fromData(file.read_bytes())
        width = min(picture.width(), round(_PICTURE_WIDTH * pixel_ratio))
        pictures[file.name] = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        pictures[file.name].setDevicePixelRatio(max(1, width / _PICTURE_WIDTH))
    return pictures


class _Page(QTextBrowser):
    def __init__(self, pictures: dict[str, QImage]) -> None:
        super().__init__(openLinks=False)
        self._pictures = pictures

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        return self._pictures[QUrl(name).fileName()]


class Guide(Dialog):
    def __init__(self, parent: QWidget, pictures: dict[str, QImage]) -> None:
        super().__init__(parent, "regworkbench guide")
        self.page = _Page(pictures)
        self.page.setAccessibleName("Guide")
        self.page.document().setDocumentMargin(18)
        self.page.setMarkdown((_FOLDER / "README.md").read_text("utf-8"))
        self._headings = [
            each for each in paragraphs(self.page.document()) if each.blockFormat().headingLevel() > 1
        ]
        self._space_out()
        self.page.setMinimumWidth(_PICTURE_WIDTH + 64)
        self.contents = QListWidget()
        self.contents.setWordWrap(True)
        self.contents.setAccessibleName("Contents")
        self.contents.setSpacing(2)
        self.contents.addItems([each.text() for each in self._headings])
        self.contents.currentRowChanged.connect(self._turn_to)
        self.contents.clicked.connect(lambda index: self._turn_to(index.row()))
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the guide")
        self.search.textChanged.connect(self._find)
        self.search.returnPressed.connect(self._next_match)
        self._found = label(quiet=True)
        self._found.hide()
        self._matches: list[QTextCursor] = []
        self._match = -1
        side = holder(column(self.search, self._found, self.contents))
        side.setFixedWidth(26 * self.fontMetrics().horizontalAdvance("0"))
        self.arrange(row(side, self.page, spacing=12), letters=118, lines=44)

    def present(self) -> None:
        """Show the guide without blocking the window, so that the user can follow along."""
        self.show()
        self.raise_()
        self.activateWindow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter belongs to the search, and does not close the guide."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def _space_out(self) -> None:
        for heading in self._headings:
            style = heading.blockFormat()
            style.setTopMargin(20)
            style.setBottomMargin(6)
            QTextCursor(heading).setBlockFormat(style)

    def _turn_to(self, heading: int) -> None:
        box = self.page.document().documentLayout().blockBoundingRect(self._headings[heading])
        self.page.verticalScrollBar().setValue(round(box.top()) - 8)

    def _find(self, text: str) -> None:
        self._matches, self._match, found = [], -1, QTextCursor()
        while text.strip() and not (found := self.page.document().find(text.strip(), found)).isNull():
            self._matches.append(found)
        look = QTextCharFormat()
        look.setBackground(self.palette().highlight())
        look.setForeground(self.palette().highlightedText())
        marks = [QTextEdit.ExtraSelection() for _ in self._matches]
        for mark, match in zip(marks, self._matches, strict=True):
            mark.cursor, mark.format = match, look
        self.page.setExtraSelections(marks)
        set_text(self._found, "Not found" if text.strip() else "")
        self._next_match()

    def _next_match(self) -> None:
        if self._matches:
            self._match = (self._match + 1) % len(self._matches)
            self.page.setTextCursor(self._matches[self._match])
            set_text(self._found, f"{self._match + 1} of {len(self._matches)}. Enter for the next.")
