"""A sheet that is being filled, and the window on it that its picture shows."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from digitpad.arrays import Array
from recipe.corpus import Corpus
from recipe.hand import rotation
from recipe.pages import text
from recipe.pages.ruling import Ruler
from recipe.pages.sheet import Sheet, bounds
from recipe.pages.writers import Hand, Type, Writer, centred

FAR = 260.0
"""Past any picture's edge."""


class Layout:
    def __init__(self, room: tuple[int, int], corpus: Corpus, rng: Generator) -> None:
        self.sheet, self.room = Sheet(), room
        self.corpus, self.rng = corpus, rng
        self.darkness = rng.uniform(0.55, 1) if rng.random() < 0.75 else rng.uniform(0.2, 0.55)
        tilt = rng.normal(0, 0.035) if rng.random() < 0.86 else rng.uniform(-0.47, 0.47)
        self.linear = np.array([[1, 0], [rng.normal(0, 0.04), 1]]) @ rotation(tilt)
        self.corner, self.shape = -np.array(room[::-1]) / 2, room
        self.size = 30.0

    def choose_size(self, most: float = 60.0) -> float:
        rng = self.rng
        size = (
            np.exp(rng.normal(np.log(30), 0.22))
            if rng.random() < 0.75
            else np.exp(rng.uniform(2.4, 4.15))
        )
        self.size = float(min(size, most * rng.uniform(0.85, 1)))
        return self.size

    def hand(self) -> Hand:
        return Hand(self.size, self.darkness, self.corpus, self.rng)

    def type(self, scale: float = 1.0) -> Type:
        darkness = max(self.darkness, self.rng.uniform(0.3, 1))
        return Type(self.size * scale, darkness, self.corpus, self.rng)

    def writer(self, printed: float) -> Writer:
        return self.type() if self.rng.random() < printed else self.hand()

    def frame(self, box: Array, margins: Array) -> None:
        """Show this box of the picture with margins left, top, right and bottom, if it fits."""
        low, high = box[:2] - margins[:2], box[2:] + margins[2:]
        extent = np.clip((high - low) // 2 * 2 + 2, 16, self.room[::-1])
        self.corner = (low + high - extent) / 2
        self.shape = int(extent[1]), int(extent[0])

    def rule_paper(self, ruler: Ruler) -> None:
        rng, chance = self.rng, self.rng.random()
        pitch = max(self.size * rng.uniform(0.3, 1.8), 7)
        places = np.arange(-100 - rng.uniform(0, pitch), 220, pitch)
        lines = [ruler.line(-FAR, y, FAR, y) for y in places[places < 110]]
        if chance < 0.45:
            lines += [ruler.line(x, -FAR, x, FAR) for x in places]
        elif chance < 0.55 and pitch > 10:
            dots = [np.array([[x, y], [x, y]]) for x in places for y in places[places < 110]]
            lines = [replace(lines[0], paths=dots)]
        palest = self.darkness * rng.uniform(0.15, 0.8)
        self.sheet.items += [replace(line, darkness=min(line.darkness, palest)) for line in lines]

    def fill(self, writer: Writer, cell: Array, chance: float) -> None:
        rng, size = self.rng, writer.size
        if rng.random() > chance:
            return
        room = cell[2:] - cell[:2]
        count = max(int(room[0] / size * rng.uniform(0.5, 1.2)), 1)
        if isinstance(writer, Hand) and rng.random() < 0.05:
            items = writer.write(
                (text.HALF, "2" + text.HALF, "-", text.OTHER, text.STRUCK)[rng.integers(5)]
            )
        elif isinstance(writer, Type) and rng.random() < 0.25:
            label = text.label(rng)[: count + 1] if rng.random() < 0.6 else text.lone_letter(rng)
            items = writer.write(label)
        elif count > 1 and rng.random() < 0.07:
            items = writer.word()
        else:
            items = writer.number(count, plain=rng.random() < (0.9 if count == 1 else 0.5))
        box = bounds(items)
        slack = np.maximum(room - (box[2:] - box[:2]), 0) / 5 + 0.07 * size * isinstance(
            writer, Hand
        )
        self.sheet.items += centred(items, *((cell[:2] + cell[2:]) / 2 + rng.normal(0, slack)))
