"""Undo and redo, on Qt's undo stack."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtGui import QUndoCommand, QUndoStack

STEPS_KEPT = 200


class Step(QUndoCommand):
    def __init__(self, name: str, do: Callable[[], None], undo: Callable[[], None]) -> None:
        super().__init__(name.lower())
        self._do, self._undo = do, undo

    def redo(self) -> None:
        self._do()

    def undo(self) -> None:
        self._undo()


class History(QUndoStack):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, undoLimit=STEPS_KEPT)
