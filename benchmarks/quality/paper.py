"""Real paper: how much is read right, how much goes unflagged, and how much of that is wrong."""

import io
import json
import re
import zipfile
from dataclasses import dataclass

import numpy as np
from PIL import Image

from digitpad import Recognizer
from quality.sets import header, percent, row


@dataclass(frozen=True)
class Picture:
    name: str
    data: bytes
    text: str | None = None
    cells: list | None = None

    def open(self):
        return Image.open(io.BytesIO(self.data))


def pictures(data, name):
    """A zip's pictures with their truth. Without truth.json, the folder's name is the digit."""
    with zipfile.ZipFile(data / "paper" / f"{name}.zip") as archive:
        if "truth.json" in archive.namelist():
            truth = json.loads(archive.read("truth.json"))
        else:
            truth = {file: {"text": file[0]} for file in archive.namelist() if file[-1] != "/"}
        return [
            Picture(f"{name}/{file}", archive.read(file), entry.get("text"), entry.get("cells"))
            for file, entry in truth.items()
        ]


def comparable(text, name=""):
    """Without spaces or closing signs. Cheques and weather logs label only their digits."""
    if name.startswith("cheques") or "weather" in name:
        return re.sub(r"\D", "", text)
    lines = text.replace(" ", "").replace(",", ".").splitlines()
    return "\n".join(line.rstrip(".-") for line in lines if line.rstrip(".-"))


def is_right(text, flagged, truth, name=""):
    """A half mark cannot be written as digits, so it counts as right if it is flagged."""
    return flagged if "½" in truth else comparable(text, name) == comparable(truth, name)


def read_text(recognizer, picture):
    """The text and whether it is flagged. The church books' digits go through `predict`."""
    if picture.name.startswith("dida"):
        prediction = recognizer.predict(picture.open())
        return prediction.digit or "", prediction.verdict != "sure"
    reading = recognizer.read(picture.open())
    return reading.text, reading.unsure


def scored_cells(reading, truth):
    """Whether the grid has the right shape, and (right, flagged) for each cell that is scored."""
    table = reading.tables[0] if reading.tables else None
    found = table is not None and np.shape(table.cells) == np.shape(truth)
    return found, [
        (is_right(table.cells[r][c], table.unsure[r][c], text), table.unsure[r][c])
        if found
        else (False, reading.unsure)
        for r, texts in enumerate(truth)
        for c, text in enumerate(texts)
        if text is not None
    ]


def text_sets(data):
    sets = {name: pictures(data, name) for name in ("cheques", "cells", "dida", "field")}
    return {name: [each for each in found if each.cells is None] for name, found in sets.items()}


def paper(sets):
    recognizer = Recognizer(taught=False)
    header("set", "pictures", "right, %", "unflagged, %", "wrong among those")
    for name, found in text_sets(sets.data).items():
        outcomes = []
        for picture in found:
            text, flagged = read_text(recognizer, picture)
            outcomes.append((is_right(text, flagged, picture.text, picture.name), flagged))
        right, flagged = np.array(outcomes).T
        wrong = f"{np.count_nonzero(~right & ~flagged)}, {percent(~right[~flagged]):.2f}%"
        row(name, len(found), percent(right), percent(~flagged), wrong)


def tables(sets):
    recognizer = Recognizer(taught=False)
    found = [
        each for name in ("grids", "field") for each in pictures(sets.data, name) if each.cells
    ]
    scores = [scored_cells(recognizer.read(each.open()), each.cells) for each in found]
    right, flagged = np.array([cell for _, cells in scores for cell in cells]).T
    header("tables", "grid found, %", "cells", "right, %", "unflagged, %", "wrong and unflagged, %")
    shapes = [shape for shape, _ in scores]
    row(
        len(found), percent(shapes), len(right), *map(percent, (right, ~flagged, ~right & ~flagged))
    )
