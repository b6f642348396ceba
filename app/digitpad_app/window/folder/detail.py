"""The selected number, enlarged, with the field that corrects it and each digit's neighbours."""

from PySide6.QtCore import QItemSelection, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QLineEdit, QWidget

from digitpad.numbers import Mark
from digitpad.prediction import Verdict
from digitpad.sheets import Entry, Sheet
from digitpad_app.window.answer.neighbours import NeighboursView
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.pictures import draw_card, rect_of
from digitpad_app.window.kit.tile import Tile
from digitpad_app.window.kit.tiles import TileView
from digitpad_app.window.kit.widgets import STRETCH, column, describe, flexible, label, row
from digitpad_app.wording import percent

_LONGEST_TEXT = 200


class _Enlarged(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.picture: QImage | None = None
        self.part = QRectF()
        """In the picture's pixels."""
        describe(self, "The selected number, enlarged")

    def paintEvent(self, event: QPaintEvent) -> None:
        room, part = QRectF(self.rect()).adjusted(4, 4, -4, -4), self.part
        with QPainter(self) as painter:
            draw_card(painter, QRectF(self.rect()))
            if self.picture and not part.isEmpty():
                size = part.size().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
                target = QRectF(room.topLeft(), size)
                target.moveCenter(room.center())
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(target, self.picture, part)


class _Digits(TileView):
    chosen = Signal()

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        self.chosen.emit()


class Detail(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._marks: list[Mark] = []
        self._unit = ""
        self.enlarged = _Enlarged()
        self.field = QLineEdit(maxLength=_LONGEST_TEXT)
        describe(self.field, "The number", "Type what is written, and press Enter.")
        self.state = flexible(label(muted=True))
        self.digits = _Digits(side=32, footers=False)
        describe(self.digits, "The number's digits, as the engine sees them")
        self.digits.chosen.connect(self._show_neighbours)
        self.neighbours = NeighboursView()
        self.neighbours.allow_sides(32)
        top = row()
        top.addWidget(self.enlarged, 3)
        top.addLayout(column(STRETCH, self.field, self.state, STRETCH), 2)
        self.setLayout(column(top, self.digits, self.neighbours))
        self._fit()
        theme.changed.connect(self._fit)

    def _fit(self) -> None:
        for part, height in ((self.enlarged, 96), (self.digits, 70), (self.neighbours, 72)):
            part.setFixedHeight(theme.scaled(height))

    def show_picture(self, picture: QImage | None, sheet: Sheet, entry: Entry | None) -> None:
        self.enlarged.picture = picture if entry else None
        if picture and entry:
            # A digit that was missed lies outside the number's box, and must be seen too.
            box, scale = rect_of(entry.box), picture.width() / sheet.size[0]
            if entry.cell_box:
                box = box.united(rect_of(entry.cell_box))
            else:
                across, down = 1.5 * box.height(), 0.3 * box.height()
                box.adjust(-across, -down, across, down)
            box = QTransform.fromScale(scale, scale).mapRect(box)
            self.enlarged.part = box.intersected(QRectF(picture.rect()))
        self.enlarged.update()

    def show_marks(self, marks: list[Mark], unit: str) -> None:
        """The weakest digit is selected."""
        if marks == self._marks:
            return
        self._marks, self._unit = marks, unit
        names = [f"{mark.text}, {percent(mark.confidence)}" for mark in marks]

        def tile(place: int) -> Tile:
            mark = marks[place]
            assert mark.prediction
            return Tile(mark.prediction.bitmap, mark.text, "?" * mark.unsure, tip=names[place])

        self.digits.show_tiles(names, tile)
        if marks:
            self.digits.select_row(min(range(len(marks)), key=lambda n: marks[n].confidence))
        self._show_neighbours()

    def _show_neighbours(self) -> None:
        places = [place for place in self.digits.selected_rows() if place < len(self._marks)]
        if places and (prediction := self._marks[places[0]].prediction):
            unsure = prediction.verdict is Verdict.UNSURE
            runner_up = prediction.runner_up_neighbour if unsure else None
            self.neighbours.show_neighbours(prediction.neighbours, self._unit, runner_up)
        else:
            self.neighbours.show_neighbours((), "")
