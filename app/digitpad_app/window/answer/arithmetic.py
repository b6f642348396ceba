"""The vote, worked out: each neighbour's weight and each label's total."""

from collections.abc import Sequence
from html import escape

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QFrame, QTextBrowser

from digitpad import Prediction
from digitpad.recognition import Settings
from digitpad.search import weights
from digitpad_app.window.answer.neighbours import distance_text
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.widgets import describe

_TIE = " Of labels with equal totals, the one with the nearer neighbour wins."


class ArithmeticView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self._prediction: Prediction | None = None
        self._settings = Settings()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setPlaceholderText("How the neighbours' votes add up appears here.")
        describe(self, "The vote, worked out")

    def show_vote(self, prediction: Prediction | None, settings: Settings) -> None:
        self._prediction, self._settings = prediction, settings
        if self.isVisible():
            self.setHtml(
                _page(prediction, settings) if prediction and prediction.neighbours else ""
            )

    def showEvent(self, event: QEvent) -> None:
        self.show_vote(self._prediction, self._settings)


def _page(prediction: Prediction, settings: Settings) -> str:
    neighbours = prediction.neighbours
    each = weights(np.array([[one.distance for one in neighbours]]), settings.vote)[0].tolist()
    distances = [distance_text(one.distance, settings.unit) for one in neighbours]
    if settings.vote == "majority":
        rule, digits, workings = "Each neighbour has one vote.", 0, [""] * len(each)
    elif neighbours[0].distance == 0:
        rule, digits, workings = "Exact matches vote alone.", 0, [""] * len(each)
    else:
        rule, digits = "Weight = (nearest distance ÷ own distance)<sup>8</sup>.", 3
        workings = [f"({distances[0]} ÷ {own})<sup>8</sup> = " for own in distances]
    whole, labels = sum(each), [one.label for one in neighbours]
    shares = sorted(((prediction.votes[name], name) for name in set(labels)), reverse=True)
    tied = len(shares) > 1 and shares[0][0] == shares[1][0]
    totals = [
        (_badge(name), labels.count(name), f"<b>{share * whole:.{digits}f}</b>", f"{share:.0%}")
        for share, name in shares
    ]
    voters = [
        (place + 1, _badge(name), distances[place], f"{workings[place]}{each[place]:.{digits}f}")
        for place, name in enumerate(labels)
    ]
    return (
        rule
        + _TIE * tied
        + _table(("Label", "Neighbours", "Total weight", "Share"), totals)
        + _table(("Neighbour", "Label", "Distance", "Weight"), voters)
    )


def _badge(label: str) -> str:
    fill = theme.label_colour(label)
    style = f"background:{fill.name()}; color:{theme.text_colour_on(fill).name()}"
    return f'<span style="{style}">&nbsp;{escape(label)}&nbsp;</span>'


def _table(titles: tuple[str, ...], rows: Sequence[tuple[object, ...]]) -> str:
    head = "".join(f'<th align="right">{title}</th>' for title in titles)
    body = ("".join(f'<td align="right">{cell}</td>' for cell in row) for row in rows)
    lines = "".join(f"<tr>{line}</tr>" for line in (head, *body))
    return f'<table width="100%" cellspacing="0" style="margin-top:8px">{lines}</table>'
