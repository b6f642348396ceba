"""The labels that can be taught, each with its count and its key."""

from collections.abc import Iterable, Mapping
from string import ascii_lowercase

from PySide6.QtCore import QObject, Signal

DIGITS = tuple("0123456789")
MOST_BUTTONS = 100

_PEN_KEYS = "pe"


class Labels(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.counts: dict[str, int] = {}
        """How many samples the user has taught of each label."""
        self.keys: dict[str, str] = {}
        """Each label's key, while keys last."""
        self._declared: list[str] = []
        self._given: tuple[str, ...] = ()
        self._taught: Mapping[str, int] = {}
        self.update(DIGITS, {})

    def declare(self, labels: Iterable[str]) -> None:
        """Offer these labels before they have samples, in place of those declared earlier."""
        self._declared = list(labels)
        self.update(self._given, self._taught)

    def add(self, *labels: str) -> None:
        self.declare([*(each for each in self.counts if each not in self._given), *labels])

    def update(self, given: Iterable[str], taught: Mapping[str, int]) -> None:
        """`given` are the labels of the other exemplars."""
        self._given, self._taught = tuple(given), taught
        labels = list(dict.fromkeys([*self._given, *self._declared, *taught]))[:MOST_BUTTONS]
        counts = {label: taught.get(label, 0) for label in labels}
        if list(counts.items()) != list(self.counts.items()):
            self.counts, self.keys = counts, _assign_keys(labels)
            self.changed.emit()

    def of_key(self, key: str) -> str | None:
        """A digit always means itself. Letter case matters only where two labels differ by it."""
        labels = {key: label for label, key in self.keys.items()}
        return key if key in DIGITS else labels.get(key) or labels.get(key.swapcase())


def _assign_keys(labels: list[str]) -> dict[str, str]:
    """One character is its own key. A longer label takes a free letter, its own if it can."""
    keys = {label: label for label in labels if len(label) == 1}
    for label in (label for label in labels if len(label) > 1):
        taken = {*_PEN_KEYS, *(key.lower() for key in keys.values())}
        letters = (each for each in label.lower() + ascii_lowercase if each.isalpha())
        if free := next((letter for letter in letters if letter not in taken), None):
            keys[label] = free
    return keys
