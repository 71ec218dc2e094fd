"""Save or copy one plot as a figure, with a preview."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QMimeData, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QDialogButtonBox,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSpinBox,
    QWidget,
)

from regworkbench import words
from regworkbench.analysis.exclusions import NO_ROWS
from regworkbench.analysis.metrics import METRICS, reported_metrics
from regworkbench.drawing.frame import Drawn
from regworkbench.drawing.picture import FORMATS, PRESETS, Plot, Size, as_image, as_svg
from regworkbench.errors import UserError
from regworkbench.figures.figure import PointLabel
from regworkbench.figures.points import PointChart
from regworkbench.figures.publishing import MOST_LABELS, Wording
from regworkbench.gui.core.context import Context
from regworkbench.gui.dialogs.dialog import Dialog, form
from regworkbench.gui.widgets.inputs import Picker
from regworkbench.gui.widgets.layouts import column, holder, row
from regworkbench.gui.widgets.messages import choose_target, warn
from regworkbench.gui.widgets.text import label
from regworkbench.progress import Progress
from regworkbench.saving import atomic_write

_PREVIEW = QSize(600, 440)


class FigureDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, plot: Plot, name: str) -> None:
        """`name` is the plot's, and is suggested for the file."""
        super().__init__(parent, "Export figure", "Save…")
        self._context, self._plot, self._name = context, plot, name
        self._selection = context.session.selection
        self.preset, self.format = Picker("Preset", self._use_preset), Picker("Format", self._refresh)
        self.preset.offer(PRESETS)
        self.preset.setPlaceholderText("Your own")
        self.format.offer(FORMATS)
        self.wide, self.high = (self._number(side, 40, 600, " mm") for side in ("Width", "Height"))
        self.type_size, self.dpi = (
            self._number("Type size", 5, 48, " pt"),
            self._number("Resolution", 72, 2400, " dpi"),
        )
        self.titles = {caption: QLineEdit(maxLength=300) for caption in ("Title", "Bottom axis", "Left axis")}
        self._has_default_titles = False
        for field in self.titles.values():
            field.textEdited.connect(self._refresh)
        self._metrics = tuple(dict.fromkeys([*reported_metrics(plot.results.analysis.lens), *METRICS]))
        self.statistics = QListWidget()
        for metric in self._metrics:
            QListWidgetItem(metric.label, self.statistics).setCheckState(Qt.CheckState.Unchecked)
        self.statistics.itemChanged.connect(self._refresh)
        self.labels = self._labels_box()
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setAccessibleName("Preview")
        self.preview.setMinimumSize(_PREVIEW)
        self.note = label()
        self.note.setMinimumHeight(2 * self.fontMetrics().height())
        self.copy = self.buttons.addButton("Copy", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy.clicked.connect(self._copy)
        size = holder(row(self.wide, label("×", wrap=False), self.high, None))
        fields = {"Preset": self.preset, "Size": size, "Type size": self.type_size, "Format": self.format}
        choices = holder(
            column(
                form({**fields, "Resolution": self.dpi, **self.titles, "Statistics": self.statistics}),
                self.labels,
            )
        )
        choices.setFixedWidth(46 * self.fontMetrics().horizontalAdvance("0"))
        self.arrange(row(choices, column(self.preview, self.note), spacing=16))
        self._recall()

    def accept(self) -> None:
        """The dialog stays until the file is written, so that a refusal loses nothing that was typed."""
        kind = self.format.currentText()
        suggestion = (
            self._context.settings.last_folder() / f"{words.shortened(self._name, 60)}.{kind.lower()}"
        )
        choose_target(self, "Save figure", suggestion, f"{kind} figure", self._save)

    def done(self, result: int) -> None:
        for job in ("preview", "export"):
            self._context.jobs.drop((self, job))
        super().done(result)

    def _number(self, name: str, least: int, most: int, suffix: str) -> QSpinBox:
        field = QSpinBox(minimum=least, maximum=most, suffix=suffix)
        field.setAccessibleName(name)
        field.valueChanged.connect(self._refresh)
        return field

    def _labels_box(self) -> QCheckBox:
        count, word = len(self._selection), self._plot.results.row_word
        has_points, is_few = isinstance(self._plot.chart, PointChart), 0 < count <= MOST_LABELS
        box = QCheckBox(
            f"Label the selection: {words.counted(count, word)}"
            if is_few
            else f"To label points, select up to {MOST_LABELS} first",
            self,
        )
        box.setEnabled(is_few)
        box.setChecked(is_few and has_points)
        box.setHidden(not has_points)
        box.toggled.connect(self._refresh)
        return box

    def _recall(self) -> None:
        """Start from the last figure's size, format and statistics. Its titles were about that plot alone."""
        settings = self._context.settings
        self.format.setCurrentText(settings.text("figure/format"))
        with QSignalBlocker(self.statistics):
            for place, metric in enumerate(self._metrics):
                if metric.key in settings.text("figure/statistics").split():
                    self.statistics.item(place).setCheckState(Qt.CheckState.Checked)
        try:
            size = Size(*map(int, settings.text("figure/size").split()))
        except (TypeError, ValueError):
            size = self._plot.size
        self._use_size(size)

    def _remember(self) -> None:
        plot, settings = self._chosen(), self._context.settings
        settings.setValue("figure/format", self.format.value)
        settings.setValue("figure/statistics", " ".join(each.key for each in plot.wording.statistics))
        settings.setValue("figure/size", " ".join(map(str, plot.size)))

    def _use_preset(self) -> None:
        self._use_size(PRESETS[self.preset.currentText()])

    def _use_size(self, size: Size) -> None:
        for field, value in zip((self.wide, self.high, self.type_size, self.dpi), size, strict=True):
            field.blockSignals(True)
            field.setValue(int(value))
            field.blockSignals(False)
        self._refresh()

    def _chosen(self) -> Plot:
        title, x_title, y_title = (
            field.text().strip() if self._has_default_titles or field.text() else None
            for field in self.titles.values()
        )
        ticked = tuple(
            metric
            for place, metric in enumerate(self._metrics)
            if self.statistics.item(place).checkState() == Qt.CheckState.Checked
        )
        rows = self._selection if self.labels.isChecked() else NO_ROWS
        size = Size(self.wide.value(), self.high.value(), self.type_size.value(), self.dpi.value())
        return replace(self._plot, wording=Wording(title, x_title, y_title, ticked, rows), size=size)

    def _refresh(self) -> None:
        plot, is_png = self._chosen(), self.format.value == "PNG"
        size = plot.size
        self.preset.show_value(
            next((name for name, preset in PRESETS.items() if preset[:3] == size[:3]), None)
        )
        self.dpi.setEnabled(is_png)
        try:
            if is_png:
                size.check_pixels()
        except UserError as error:
            self._context.jobs.drop((self, "preview"))
            self._refuse(error)
            return
        fit = min(_PREVIEW.width() / size.pixels.width(), _PREVIEW.height() / size.pixels.height())
        small = replace(plot, size=size._replace(dpi=size.dpi * fit * 2 * self.devicePixelRatio()))
        self._context.jobs.run(
            (self, "preview"),
            lambda _: as_image(small),
            lambda made: self._show(plot, *made),
            failed=self._refuse,
        )

    def _show(self, plot: Plot, image: QImage, drawn: Drawn) -> None:
        ratio, smooth = self.devicePixelRatio(), Qt.TransformationMode.SmoothTransformation
        picture = QPixmap.fromImage(image.scaledToWidth(image.width() // 2, smooth))
        picture.setDevicePixelRatio(ratio)
        self.preview.setPixmap(picture)
        figure, pixels = drawn.figure, plot.size.pixels
        if not self._has_default_titles:
            self._has_default_titles = True
            for field, text in zip(
                self.titles.values(), (figure.title, figure.x_axis.title, figure.y_axis.title), strict=True
            ):
                if not field.text():
                    field.setText(text)
                    field.setCursorPosition(0)
        notes = [
            f"{words.count(pixels.width())} × {words.count(pixels.height())} pixels."
        ] * self.dpi.isEnabled()
        placed = sum(isinstance(layer, PointLabel) for layer in figure.layers) - drawn.labels_left_out
        if missing := len(plot.wording.labelled) - placed:
            notes.append(f"Left out, as out of view or for want of room: {words.counted(missing, 'label')}.")
        self.note.setText(" ".join(notes))
        self.confirm.setEnabled(True)
        self.copy.setEnabled(self.format.value != "PDF")

    def _refuse(self, error: UserError) -> None:
        self.preview.clear()
        self.note.setText(str(error))
        self.confirm.setEnabled(False)
        self.copy.setEnabled(False)

    def _copy(self) -> None:
        def put(picture: QImage | bytes) -> None:
            content = QMimeData()
            if isinstance(picture, QImage):
                content.setImageData(picture)
            else:
                content.setData("image/svg+xml", picture)
            QGuiApplication.clipboard().setMimeData(content)
            self._finish("Copied the figure")

        plot, is_svg = self._chosen(), self.format.value == "SVG"
        self.note.setText("Copying…")
        self._context.jobs.run(
            (self, "export"),
            lambda _: as_svg(plot) if is_svg else as_image(plot)[0],
            put,
            failed=self._failed,
            label="Drawing",
        )

    def _save(self, path: Path) -> None:
        plot, render, project = (
            self._chosen(),
            FORMATS[self.format.currentText()],
            self._context.project_file(),
        )

        def write(progress: Progress) -> None:
            with atomic_write(path, plot.results.source.table.sources, project=project) as file:
                file.write(render(plot))
                progress(1)  # after a cancel, this leaves the file as it was

        self.note.setText(f"Writing {path.name}…")
        self._context.jobs.run(
            (self, "export"),
            write,
            lambda _: self._finish(f"Saved {path.name} in {path.parent}"),
            failed=self._failed,
            label=f"Writing {path.name}",
        )

    def _failed(self, error: UserError) -> None:
        self.note.clear()
        warn(self, str(error))

    def _finish(self, message: str) -> None:
        self._remember()
        self._context.say(message)
        super().accept()
