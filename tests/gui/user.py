"""Someone at the window, with only a mouse and a keyboard."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMessageBox,
)

from regworkbench.gui.driver import Driver
from regworkbench.gui.window import Window

LEFT, Key, Modifier = Qt.MouseButton.LeftButton, Qt.Key, Qt.KeyboardModifier


class User(Driver):
    def __init__(self, qtbot):
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
        super().__init__(Window(), patience=20)
        self.window.resize(1280, 720)
        with qtbot.waitExposed(self.window):
            self.window.show()
        self.session = self.window.bench.session

    @property
    def workspace(self):
        return self.window.bench.workspace

    @property
    def overview(self):
        return self.workspace.overview

    @property
    def excluded(self):
        """Each excluded position, with its reason."""
        exclusions = self.results.analysis.exclusions
        return dict(zip(exclusions.rows.tolist(), exclusions.reasons, strict=True))

    @property
    def counts(self):
        return self.text("row_counts")

    @property
    def dialog(self):
        self.settle()
        return next((each for each in self.window.findChildren(QDialog)[::-1] if each.isVisible()), None)

    def figures(self):
        return [
            self.text(f"metric_{key}").split(" ")[0] for key in ("mse", "mae", "rmse", "r2", "adjusted_r2")
        ]

    def sees(self, within=None):
        labels = (within or self.window).findChildren(QLabel)
        return "\n".join(each.text() for each in labels if each.isVisible())

    def press(self, text):
        """The button or link that starts with this text, in the open dialog if there is one."""
        buttons = (self.dialog or self.window).findChildren(QAbstractButton)
        names = {
            each: (each.text() or each.accessibleName()).replace("&", "")
            for each in buttons
            if each.isVisible()
        }
        matching = [each for each, name in names.items() if name.startswith(text)]
        button = min(matching, key=lambda each: len(names[each]))
        assert button.isEnabled()
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
        self.settle()

    def key(self, key, modifiers=Modifier.NoModifier, on=None):
        window = (on or self.window).window()
        window.activateWindow()
        self.wait_until(window.isActiveWindow)
        if on:
            on.setFocus()
        QTest.keyClick(on or window.focusWidget() or window, key, modifiers)
        self.settle()

    def shortcut(self, name):
        combination = self.window.commands[name].shortcut()[0]
        self.key(combination.key(), combination.keyboardModifiers())

    def command(self, name):
        assert self.window.commands[name].isEnabled()
        self.window.commands[name].trigger()
        self.settle()

    def type(self, field, text):
        field.selectAll()
        QTest.keyClick(field, Key.Key_Backspace)
        field.insert(text)  # key events cannot carry other scripts

    def pick(self, picker, text):
        picker.showPopup()
        view = picker.view()
        view.setCurrentIndex(view.model().index(picker.findText(text, Qt.MatchFlag.MatchStartsWith), 0))
        QTest.keyClick(view, Key.Key_Return)
        self.settle()

    def choose_file(self, path):
        dialog = self.dialog
        assert isinstance(dialog, QFileDialog)
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))
        QTest.keyClick(field, Key.Key_Return)
        self.settle()

    def answer(self, text):
        """Presses this button of the message box, and returns its message."""
        box = self.dialog
        assert isinstance(box, QMessageBox)
        message = box.text()
        self.press(text)
        return message

    def go_to(self, kind):
        bar = self.workspace.tabs.tabBar()
        index = [bar.tabText(place) for place in range(bar.count())].index(kind.title)
        assert bar.isTabVisible(index)
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())
        self.settle()
        return self.workspace.page(kind)

    def drag(self, pane, *points, modifiers=Modifier.NoModifier):
        """Through these positions, in the data's units."""
        first, *others = [pane.view.position_of(*point).toPoint() for point in points]
        QTest.mousePress(pane.view.viewport(), LEFT, modifiers, first)
        for point in others:
            QTest.mouseMove(pane.view.viewport(), point)
        QTest.mouseRelease(pane.view.viewport(), LEFT, modifiers, others[-1])
        self.settle()

    def click_cell(self, table, line, column=0, modifiers=Modifier.NoModifier):
        QTest.mouseClick(
            table.viewport(), LEFT, modifiers, table.visualRect(table.model().index(line, column)).center()
        )
        self.settle()

    def click_header(self, table, column):
        header = table.horizontalHeader()
        QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(column) + 15, 8))
        self.settle()


def cells(table, column):
    return [table.text(line, column) for line in range(len(table.items))]
