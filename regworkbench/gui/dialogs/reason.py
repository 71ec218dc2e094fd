"""One reason for any number of excluded rows."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QWidget

from regworkbench import words
from regworkbench.analysis.exclusions import Exclusions
from regworkbench.arrays import Rows
from regworkbench.gui.dialogs.dialog import Dialog
from regworkbench.gui.widgets import label

_COMMON = ("Typing error", "Measurement fault", "One-off event", "Duplicate")


class ReasonDialog(Dialog):
    def __init__(
        self, parent: QWidget, exclusions: Exclusions, rows: Rows, which: str, then: Callable[[str], object]
    ) -> None:
        super().__init__(
            parent, "Give a reason", "Save reason", lambda: then(self.reason.currentText().strip())
        )
        self.reason = QComboBox(editable=True, minimumContentsLength=20)
        self.reason.setAccessibleName("Reason")
        self.reason.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.reason.setCompleter(None)  # type: ignore[arg-type]  # it would lengthen a reason without asking
        self.reason.addItems([*filter(None, dict.fromkeys([*exclusions.reasons[:1000], *_COMMON]))])
        self.reason.setEditText(exclusions.reason(int(rows[0])))
        subject = f"the {words.counted(len(rows), 'row')} {which}"
        self.arrange(label(f"The reason for {subject}. Every report shows it."), self.reason)
        self.reason.setFocus()
