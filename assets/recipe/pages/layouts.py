"""Which kinds of picture a room of each shape holds, and how often."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from recipe.corpus import Corpus
from recipe.pages.crops import among, amount, cell, lone, strip
from recipe.pages.full_pages import column, far, huge, page, table
from recipe.pages.layout import Layout
from recipe.pages.sheet import Layer
from recipe.pages.writers import centred

_WIDE = {strip: 65, amount: 35}
_SMALL = {cell: 26, lone: 27, among: 24, strip: 10, far: 13}
_LARGE = {table: 30, column: 10, page: 28, strip: 12, far: 15, huge: 5}


def some_layout(room: tuple[int, int], corpus: Corpus, rng: Generator) -> Layout:
    layout = Layout(room, corpus, rng)
    kinds = _WIDE if room[1] > room[0] else _SMALL if room[0] <= 64 else _LARGE
    shares = np.array(list(kinds.values()))
    list(kinds)[rng.choice(len(kinds), p=shares / shares.sum())](layout)
    if rng.random() < (0.09 if layout.sheet.marks() else 0.5):
        _reverse(layout)
    return layout


def _reverse(layout: Layout) -> None:
    """Writing on the other side shows through, mirrored; erased pencil shows the right way."""
    rng = layout.rng
    middle = (layout.corner + np.array(layout.shape[::-1]) / 2) @ np.linalg.inv(layout.linear)
    inked = bool(layout.sheet.marks())
    mirror = np.array([1 if inked and rng.random() < 0.2 else -1, 1])
    darkness = np.exp(rng.uniform(-3.3, -1.1)) * (layout.darkness if inked else 1)
    writer = layout.writer(0.4)
    for line in range(-1, 2):
        items = writer.number(int(rng.integers(2, 6))) if rng.random() < 0.65 else writer.word()
        items = [replace(item, paths=[path * mirror for path in item.paths]) for item in items]
        place = middle + rng.normal(0, 0.3 * layout.size, 2) + (0, 1.4 * line * layout.size)
        layout.sheet.items += [
            replace(item, layer=Layer.REVERSE, darkness=darkness, kind=None)
            for item in centred(items, *place)
        ]
