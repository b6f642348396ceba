"""Which marks an entry is made of, and what a checked entry can teach."""

from digitpad.errors import InputError
from digitpad.numbers.reading import Mark, Reading
from digitpad.sheets import boxes
from digitpad.sheets.sheet import Entry

_SIGNS = "-.,/:"


def marks_of(entry: Entry, reading: Reading) -> list[Mark]:
    """Those that the neighbours have read, so without the signs."""
    own = (n for n in reading.numbers if boxes.intersection(n.box, entry.box) >= boxes.area(n.box))
    return [mark for number in own for mark in number.marks if mark.prediction and entry.read]


def lessons(entry: Entry, reading: Reading) -> list[tuple[Mark, str]]:
    """Each corrected mark with its label; if none was wrong, each that was unsure."""
    if not entry.typed:
        raise InputError("There is no number here to teach.")
    marks = marks_of(entry, reading)
    labels = [each for each in entry.typed if each not in _SIGNS and not each.isspace()]
    if len(marks) == 1 and not any(map(str.isdecimal, labels)):
        labels = [entry.typed]  # a label of the user's own
    if len(labels) != len(marks):
        raise InputError(
            f"Nothing was taught: {entry.typed} does not have as many digits as were found here "
            f"({len(marks)}), so it is not known which is which. The correction is kept."
        )
    pairs = list(zip(marks, labels, strict=True))
    wrong = [(mark, label) for mark, label in pairs if mark.text != label]
    if chosen := wrong or [(mark, label) for mark, label in pairs if mark.unsure]:
        return chosen
    raise InputError(f"There is nothing to teach: {entry.typed} is read rightly and surely.")
