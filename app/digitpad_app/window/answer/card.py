"""The answer in large type, with its verdict."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from digitpad import Prediction
from digitpad.prediction import Verdict
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.pictures import draw_card
from digitpad_app.wording import percent

_ANSWER_SHARE = 0.54  # of the card's height
_MARGIN = 10
_SMALLEST_TYPE = 13
_MIDDLE = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


def verdict_colour(verdict: str | None) -> str:
    colours = theme.colours()
    by_verdict: dict[str | None, str] = {
        Verdict.SURE: colours.good,
        Verdict.UNSURE: colours.doubt,
        Verdict.NOT_A_DIGIT: colours.bad,
    }
    return by_verdict.get(verdict, colours.muted)


def verdict_words(prediction: Prediction) -> tuple[str, str]:
    """A headline, and a remark to go under it."""
    if prediction.verdict == Verdict.BLANK:
        return "blank", "no ink found"
    if prediction.verdict == Verdict.NOT_A_DIGIT:
        if not prediction.neighbours:
            return "nothing taught", "say what this is"
        only_digits = all(label.isdecimal() for label in prediction.votes)
        return "not a digit" if only_digits else "not known", f"most like {prediction.digit}"
    headline = f"{prediction.verdict}, {percent(prediction.confidence)}"
    if prediction.verdict == Verdict.UNSURE and prediction.runner_up:
        return headline, f"or perhaps {prediction.runner_up}"
    return headline, ""


class AnswerView(QWidget):
    """A card whose lower part is left free for the votes."""

    def __init__(self) -> None:
        super().__init__()
        self.text = self.headline = self.remark = ""
        self._verdict: Verdict | None = None
        self.setMinimumWidth(180)
        self.setAccessibleName("Answer")

    def show_answer(
        self, text: str, headline: str, remark: str = "", verdict: Verdict | None = None
    ) -> None:
        shown = (self.text, self.headline, self.remark, self._verdict)
        if (text, headline, remark, verdict) != shown:
            self.text, self.headline, self.remark, self._verdict = text, headline, remark, verdict
            self.setAccessibleDescription(self.spoken())
            self.update()

    def spoken(self) -> str:
        return ". ".join(part for part in (self.text, self.headline, self.remark) if part)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setContentsMargins(_MARGIN, int(_ANSWER_SHARE * self.height()), _MARGIN, 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRect(_MARGIN, 4, self.width() - 2 * _MARGIN, self.contentsMargins().top() - 6)
        line = self.fontMetrics().height() + 2
        with QPainter(self) as painter:
            draw_card(painter, QRectF(self.rect()))
            if len(self.text) > 1:
                self._paint_text(painter, area.adjusted(0, 0, 0, -2 * line))
                words = area.adjusted(0, area.height() - 2 * line, 0, 0)
            elif self.text:
                width = int(min(0.85 * area.height(), 0.36 * area.width()))
                self._paint_text(painter, QRect(area.x(), area.y(), width, area.height()))
                words = area.adjusted(width + 8, 0, 0, 0)
            else:
                words = area
            self._paint_verdict(painter, words, line, beside=len(self.text) == 1)

    def _paint_text(self, painter: QPainter, box: QRect) -> None:
        """As large as fits; what does not fit even in small type ends in an ellipsis."""
        font, text = QFont(self.font()), self.text
        font.setWeight(QFont.Weight.DemiBold)
        font.setPixelSize(100)
        size = QFontMetrics(font).size(0, text)
        fit = 100 * min(box.width() / max(size.width(), 1), 1.12 * box.height() / size.height())
        font.setPixelSize(max(int(fit), _SMALLEST_TYPE))
        if fit < _SMALLEST_TYPE:
            one_line = text.replace("\n", " / ")
            text = QFontMetrics(font).elidedText(one_line, Qt.TextElideMode.ElideRight, box.width())
        painter.setFont(font)
        painter.setPen(theme.colours().ink)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)

    def _paint_verdict(self, painter: QPainter, box: QRect, line: int, beside: bool) -> None:
        bold = QFont(self.font())
        bold.setBold(True)
        bold.setPointSizeF(bold.pointSizeF() * 1.15)
        top = box.center().y() - (line if self.remark else line // 2)
        for font, colour, text in (
            (bold, verdict_colour(self._verdict), self.headline),
            (self.font(), theme.colours().muted, self.remark),
        ):
            painter.setFont(font)
            painter.setPen(colour)
            fitted = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, box.width())
            align = _MIDDLE if beside else Qt.AlignmentFlag.AlignCenter
            painter.drawText(QRect(box.x(), top, box.width(), line + 1), align, fitted)
            top += line
