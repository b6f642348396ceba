"""The user's corrections, laid over a page as it was read.

An edit says what is written in one place: the same text accepts a number, another corrects it, an
empty one removes it, and a text where nothing was read adds one. The place is a box on the page as
its file holds it, so an edit outlasts reading again, with another turn or region too.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from digitpad.ink.strokes import Box
from digitpad.sheets import boxes
from digitpad.sheets.sheet import WHOLE_PAGE, Entry, Row, Sheet, insert_by_height
from digitpad.store.corrections import Edits

TURN = "turn"

_PLACE = re.compile("at " + ",".join([r"([01]\.[0-9]+)"] * 4))


def turn_of(edits: Edits) -> int | None:
    """The degrees by which the user has turned the page, if they have."""
    return int(edits[TURN]) if edits.get(TURN) in (0, 90, 180, 270) else None


def edit_name(sheet: Sheet, entry: Entry) -> str:
    """The name under which to store this entry's text."""
    if entry.edit:
        return entry.edit
    fractions = boxes.scaled(entry.box, 1 / sheet.size[0], 1 / sheet.size[1])
    return f"at {_written(boxes.turned(fractions, -sheet.turned))}"


def entry_for(sheet: Sheet, box: Box) -> Entry:
    """What to edit for a box that the user has drawn: the cell or number there, or a new one."""
    known = [entry for entry in (*sheet.entries, *sheet.removed) if not stands_for_page(entry)]
    best = max(known, key=lambda entry: _fit(box, entry), default=None)
    if best and (_fit(box, best) if best.cell_box else boxes.iou(box, best.box) > 0.7):
        return best
    return Entry(box)


def stands_for_page(entry: Entry) -> bool:
    """Whether it is the entry of a page on which nothing was read, or something may be missed."""
    return entry.edit.startswith("text")


def with_edits(sheet: Sheet, edits: Edits) -> Sheet:
    """The checked page. It has at least one row, so that no page drops out of a spreadsheet."""
    entries = list(sheet.entries)
    added = _apply(sheet, entries, edits) if edits else []
    edited = iter(entries)
    rows, removed = [], []
    for row in sheet.rows:
        own = [next(edited) for _ in row.entries]
        removed += [entry for entry in own if not (entry.text or row.place)]
        if kept := tuple(entry for entry in own if entry.text or row.place):
            rows.append(row if kept == row.entries else replace(row, entries=kept))
    for entry in added:
        _add(rows, entry)
    page = _page_entry(sheet, edits)
    if not rows or page.text or (page.doubtful and not added):
        rows.append(Row((page,)))
    return replace(sheet, rows=tuple(rows), removed=tuple(removed))


def _apply(sheet: Sheet, entries: list[Entry], edits: Edits) -> list[Entry]:
    """Give each edit to one of `entries`, in place. Returns new entries for those that fit none."""
    waiting = dict(_placed(sheet, edits))

    def give(name: str, index: int) -> None:
        entries[index] = replace(entries[index], typed=edits[name], edit=name)
        del waiting[name]

    # Most boxes have not moved, and these need no comparison with every entry.
    for index, entry in enumerate(entries):
        if (name := edit_name(sheet, entry)) in waiting:
            give(name, index)
    for name, box in list(waiting.items()):
        fits = [(_fit(box, each), n) for n, each in enumerate(entries) if each.typed is None]
        covered = [index for fit, index in sorted(fits, reverse=True) if fit]
        if covered:
            give(name, covered[0])
        for index in covered[1:]:  # the other parts of a number that was read in pieces
            if not entries[index].cell_box:
                entries[index] = replace(entries[index], typed="")
    return [
        Entry(box, typed=edits[name], edit=name) for name, box in waiting.items() if edits[name]
    ]


def _placed(sheet: Sheet, edits: Edits) -> Iterator[tuple[str, Box]]:
    """The name and the upright box of each edit within the region."""
    for name, text in edits.items():
        if (match := _PLACE.fullmatch(name)) and isinstance(text, str):
            left, top, right, bottom = map(float, match.groups())
            box = boxes.turned((left, top, right, bottom), sheet.turned)
            if boxes.contains(sheet.region, boxes.centre(box)):
                yield name, boxes.scaled(box, *sheet.size)


def _fit(box: Box, entry: Entry) -> float:
    """Above 0 if an edit at `box` is about this entry, and higher for a closer match."""
    overlap = boxes.iou(box, entry.box)
    if not entry.cell_box:
        return overlap if boxes.intersection(box, entry.box) > 0.6 * boxes.area(entry.box) else 0
    if overlap > 0.5:
        return overlap
    inside = boxes.contains(entry.cell_box, boxes.centre(box))
    return inside * boxes.iou(box, entry.cell_box) / 2


def _add(rows: list[Row], entry: Entry) -> None:
    """To the line of writing that it is level with, or else as a line of its own."""
    level = boxes.centre(entry.box)[1]
    for index, row in enumerate(rows):
        if not row.place and row.box[1] <= level <= row.box[3]:
            rows[index] = Row(tuple(sorted((*row.entries, entry), key=lambda each: each.box[0])))
            return
    insert_by_height(rows, [Row((entry,))])


def _page_entry(sheet: Sheet, edits: Edits) -> Entry:
    name = "text" if sheet.region == WHOLE_PAGE else f"text in {_written(sheet.region)}"
    typed = edits[name] if isinstance(edits.get(name), str) else None
    return Entry(boxes.scaled(sheet.region, *sheet.size), "", sheet.missed, typed=typed, edit=name)


def _written(fractions: Box) -> str:
    return ",".join(f"{abs(each):.5f}" for each in fractions)
