"""The box round each mark of a number on the pad, and the tag that says what it is read as."""

from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from digitpad_app.window.kit import theme
from digitpad_app.window.kit.pictures import draw_badge, rect_of
from digitpad_app.window.model.session import Session

_WIDEST_MARGIN = 5


@dataclass(frozen=True)
class MarkBox:
    text: str
    box: QRectF
    tag: QRectF
    """Empty if there is none."""
    selected: bool
    unsure: bool

    def holds(self, place: QPointF) -> bool:
        inset = self.box.width() / 10  # a decimal point may stand very near
        return self.box.adjusted(inset, 0, -inset, 0).contains(place) or self.tag.contains(place)

    def paint(self, painter: QPainter) -> None:
        colours = theme.colours()
        edge = colours.accent if self.selected else colours.doubt if self.unsure else colours.muted
        style = Qt.PenStyle.DashLine if self.unsure else Qt.PenStyle.SolidLine
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(edge), 2.5 if self.selected else 1, style))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(self.box, 5, 5)
        if not self.tag.isEmpty():
            draw_badge(painter, self.tag, self.text)


def mark_boxes(session: Session, from_pad: QTransform, paper: QRect) -> list[MarkBox]:
    """In the widget's pixels, one for each symbol; none for a lone digit."""
    answer = session.answer
    if len(answer.symbols) < 2:
        return []
    boxes = [from_pad.mapRect(rect_of(symbol.box)) for symbol in answer.symbols]
    margin = min(max(box.height() for box in boxes) // 20 + 1, _WIDEST_MARGIN)
    side = theme.scaled(20)
    one_line = "\n" not in answer.text  # under another line of writing, a tag would cover it
    crowded = {
        position
        for pair in pairwise(answer.digits)
        if boxes[pair[1]].center().x() - boxes[pair[0]].center().x() < side
        for position in pair
    }
    marks = []
    for position, (symbol, tight) in enumerate(zip(answer.symbols, boxes, strict=True)):
        box, tag = tight.adjusted(-margin, -margin, margin, margin), QRectF()
        selected = position == session.selected
        if symbol.prediction and (selected or (one_line and position not in crowded)):
            top = max(box.top() - side - 2, paper.top() + 2)
            tag = QRectF(box.center().x() - side / 2, top, side, side)
        marks.append(MarkBox(symbol.text, box, tag, selected, symbol.unsure))
    return marks
