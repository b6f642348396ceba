"""Undo and redo."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

STEPS_KEPT = 200
BYTES_KEPT = 40_000_000


@dataclass(frozen=True)
class Step:
    name: str
    do: Callable[[], None]
    undo: Callable[[], None]
    size: int = 0
    """Bytes of an opened image that the step keeps in memory."""


class History(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.done: deque[Step] = deque(maxlen=STEPS_KEPT)
        self.undone: list[Step] = []

    def do(self, step: Step) -> None:
        step.do()
        self.done.append(step)
        self.undone.clear()
        while len(self.done) > 1 and sum(each.size for each in self.done) > BYTES_KEPT:
            self.done.popleft()
        self.changed.emit()

    def undo(self) -> None:
        if self.done:
            self.undone.append(self.done.pop())
            self.undone[-1].undo()
            self.changed.emit()

    def redo(self) -> None:
        if self.undone:
            self.done.append(self.undone.pop())
            self.done[-1].do()
            self.changed.emit()

    def forget(self) -> None:
        self.done.clear()
        self.undone.clear()
        self.changed.emit()
