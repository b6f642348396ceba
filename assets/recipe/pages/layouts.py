"""Kinds of picture: a cropped number, a cell, a digit among its neighbours, a table, a page."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from digitpad.arrays import Array
from digitpad.finder.maps import Kind
from recipe.corpus import Corpus
from recipe.hand import rotation
from recipe.pages import text
from recipe.pages.ruling import Ruler, leader, ring
from recipe.pages.sheet import Item, Layer, Sheet, bounds
from recipe.pages.writers import Hand, Type, Writer, centred, moved

_FAR = 260.0  # past any picture's edge


class Layout:
    """Fills a sheet, and chooses the window on it that the picture shows."""

    def __init__(self, room: tuple[int, int], corpus: Corpus, rng: Generator) -> None:
        self.sheet, self.room = Sheet(), room
        self._corpus, self._rng = corpus, rng
        self.darkness = rng.uniform(0.55, 1) if rng.random() < 0.75 else rng.uniform(0.2, 0.55)
        tilt = rng.normal(0, 0.035) if rng.random() < 0.86 else rng.uniform(-0.47, 0.47)
        self.linear = np.array([[1, 0], [rng.normal(0, 0.04), 1]]) @ rotation(tilt)
        self.corner, self.shape = -np.array(room[::-1]) / 2, room
        self.size = 30.0
        if room[1] > room[0]:
            self._pick((self._strip, 65), (self._amount, 35))
        elif room[0] <= 64:
            self._pick(
                (self._cell, 26),
                (self._lone, 27),
                (self._among, 24),
                (self._strip, 10),
                (self._far, 13),
            )
        else:
            self._pick(
                (self._table, 30),
                (self._column, 10),
                (self._page, 28),
                (self._strip, 12),
                (self._far, 15),
                (self._huge, 5),
            )
        if rng.random() < (0.09 if self.sheet.marks() else 0.5):
            self._reverse()

    def _pick(self, *choices: tuple[Callable[[], None], int]) -> None:
        shares = np.array([share for _, share in choices])
        choices[self._rng.choice(len(choices), p=shares / shares.sum())][0]()

    def _choose_size(self, most: float = 60.0) -> float:
        rng = self._rng
        size = (
            np.exp(rng.normal(np.log(30), 0.22))
            if rng.random() < 0.75
            else np.exp(rng.uniform(2.4, 4.15))
        )
        self.size = float(min(size, most * rng.uniform(0.85, 1)))
        return self.size

    def _hand(self) -> Hand:
        return Hand(self.size, self.darkness, self._corpus, self._rng)

    def _type(self, scale: float = 1.0) -> Type:
        darkness = max(self.darkness, self._rng.uniform(0.3, 1))
        return Type(self.size * scale, darkness, self._corpus, self._rng)

    def _writer(self, printed: float) -> Writer:
        return self._type() if self._rng.random() < printed else self._hand()

    def _frame(self, box: Array, margins: Array) -> None:
        """Show this box of the picture with margins left, top, right and bottom, if it fits."""
        low, high = box[:2] - margins[:2], box[2:] + margins[2:]
        extent = np.clip((high - low) // 2 * 2 + 2, 16, self.room[::-1])
        self.corner = (low + high - extent) / 2
        self.shape = int(extent[1]), int(extent[0])

    def _margins(self, usual: float) -> Array:
        rng = self._rng
        margins: Array = rng.exponential(usual * rng.choice([0.3, 1, 2.5]), 4) * self.size
        return margins + rng.uniform(-0.03, 0.06) * self.size

    def _strip(self) -> None:
        """One number, as on a cheque or a form."""
        rng, add = self._rng, self.sheet.items.extend
        size = self._choose_size(min(self.room[0] * 0.8, 60))
        slope = abs(self.linear[0, 1]) + 1e-3
        most = min(self.room[1] / size, (self.room[0] / size - 1) / slope + 1)
        count = max(int(most * rng.uniform(0.55, 1.15)), 1)
        writer, ruler, chance = self._writer(0.08), Ruler(size, rng), rng.random()
        first = len(self.sheet.items)
        if chance < 0.22:
            number = self._boxed(writer, ruler, max(int(count * 0.8), 2))
        elif chance < 0.25:
            number = writer.word()
        else:
            number = writer.number(count)
        left, top, right, bottom = box = bounds(number)
        if chance > 0.22:
            self._surround(box, writer, ruler)
        shown = number + self._enclosure(first)
        if rng.random() < 0.18:
            words = self._type(rng.uniform(0.45, 1)).write(text.label(rng))
            gap = rng.uniform(0.2, 0.9) * size + np.ptp(bounds(words)[::2]) / 2
            x = left - gap if rng.random() < 0.8 else right + gap
            words = centred(words, x, (top + bottom) / 2 + rng.uniform(0, 0.4) * size)
            shown += words if rng.random() < 0.7 else []
            add(words)
        if rng.random() < 0.18:
            for side in (-1, 1):
                other = self._writer(0.4)
                items = other.number(count) if rng.random() < 0.6 else other.word()
                y = (top + bottom) / 2 + side * ((bottom - top) / 2 + size * rng.uniform(0.55, 1.1))
                add(centred(items, rng.uniform(left, right), y))
        if rng.random() > 0.05:
            add(number)
        self._frame(bounds(shown, self.linear), self._margins(0.22))

    def _amount(self) -> None:
        """A hurried sum in a narrow field, which fills its picture."""
        rng = self._rng
        size = self.size = rng.uniform(22, 0.68 * self.room[0])
        self.darkness = rng.uniform(0.45, 0.95)
        self.linear = rotation(rng.normal(0, 0.03))
        hand = Hand(size, self.darkness, self._corpus, rng, np.exp(rng.normal(-2.6, 0.28)))
        count = int(self.room[1] / size * rng.uniform(0.8, 1.25))
        number = hand.write(text.amount(count, rng))
        box, ruler = bounds(number), Ruler(size, rng)
        if rng.random() < 0.25:  # the writing overruns its field
            for y in box[1::2] + rng.uniform(-0.15, 0.3, 2) * (size, -size):
                self.sheet.items.append(ruler.line(-_FAR, y, box[2] + _FAR, y))
        else:
            self._surround(box, hand, ruler)
        self.sheet.items += number
        self._frame(bounds(number, self.linear), rng.uniform(-0.05, 0.38, 4) * size)

    def _enclosure(self, since: int) -> list[Item]:
        """The boxes or ring just drawn, if the picture is to show them whole."""
        near = [
            each for each in self.sheet.items[since:] if np.abs(bounds([each])).max() < 0.8 * _FAR
        ]
        return near if self._rng.random() < 0.65 else []

    def _boxed(self, writer: Writer, ruler: Ruler, count: int) -> list[Item]:
        rng = self._rng
        room = self.size * (1 if rng.random() < 0.75 else 1.5)
        pitch, half = room * rng.uniform(0.8, 1.7), room * rng.uniform(0.55, 1.1)
        self.sheet.items += ruler.boxes(np.arange(count + 1) * pitch, -half, half)
        filled = [n for n in range(count) if n == count - 1 or rng.random() < 0.88]
        places = [
            np.array([(n + 0.5) * pitch, 0]) + rng.normal(0, 0.1 * self.size, 2) for n in filled
        ]
        return [item for place in places for item in centred(writer.number(1, True), *place)]

    def _surround(self, box: Array, writer: Writer, ruler: Ruler) -> None:
        rng, size, add = self._rng, self.size, self.sheet.items.append
        left, top, right, bottom = box
        if rng.random() < 0.42:
            reach = rng.uniform(0.1, 1.5, 2) * size if rng.random() < 0.35 else np.full(2, _FAR)
            add(
                ruler.underline(
                    left - reach[0], right + reach[1], bottom + rng.normal(0.02, 0.15) * size
                )
            )
        if rng.random() < 0.14:
            y = top - rng.normal(0.15, 0.15) * size
            add(ruler.line(left - _FAR, y, right + _FAR, y))
        for x, side in ((left, -1), (right, 1)):
            if rng.random() < 0.13:
                x += side * rng.uniform(-0.03, 0.6) * size
                add(ruler.line(x, top - _FAR, x, bottom + _FAR, rng.choice([1, 1, 2.5])))
        if rng.random() < 0.08:
            self._ruled_paper(ruler)
        if isinstance(writer, Hand) and rng.random() < 0.05:
            y = bottom + rng.uniform(0.05, 0.3, 2) * size
            path = np.linspace((left - 0.2 * size, y[0]), (right + 0.2 * size, y[1]), 12)
            add(Item([path], Layer.HAND, self.darkness, writer.pen))
        if isinstance(writer, Hand) and rng.random() < 0.06:
            add(leader(box, writer.pen, self.darkness, rng))
        if (
            isinstance(writer, Hand)
            and right - left < min(3 * size, self.room[1])
            and rng.random() < 0.3 * (size < 0.55 * self.room[0])
        ):
            add(ring(box, writer.pen, self.darkness, rng))

    def _ruled_paper(self, ruler: Ruler) -> None:
        rng, chance = self._rng, self._rng.random()
        pitch = max(self.size * rng.uniform(0.3, 1.8), 7)
        places = np.arange(-100 - rng.uniform(0, pitch), 220, pitch)
        lines = [ruler.line(-_FAR, y, _FAR, y) for y in places[places < 110]]
        if chance < 0.45:
            lines += [ruler.line(x, -_FAR, x, _FAR) for x in places]
        elif chance < 0.55 and pitch > 10:
            dots = [np.array([[x, y], [x, y]]) for x in places for y in places[places < 110]]
            lines = [replace(lines[0], paths=dots)]
        palest = self.darkness * rng.uniform(0.15, 0.8)
        self.sheet.items += [replace(line, darkness=min(line.darkness, palest)) for line in lines]

    def _lone(self) -> None:
        """One mark with little round it, as in a data set, or the only one in a photo."""
        rng = self._rng
        size = self._choose_size(self.room[0] * 0.9)
        if rng.random() < 0.1:  # bold, and cropped to the ink
            hand = Hand(size, self.darkness, self._corpus, rng, rng.uniform(0.14, 0.34))
            items = (hand if rng.random() < 0.7 else self._type()).number(1, plain=True)
            self.sheet.items += items
            self._frame(
                bounds(items, self.linear),
                np.full(4, items[0].pen.radius - 1 if items[0].pen else -1),
            )
            return
        writer = self._writer(0.14)
        if isinstance(writer, Hand) and rng.random() < 0.2:
            items = writer.write(text.OTHER if rng.random() < 0.85 else text.HALF)
        elif isinstance(writer, Type) and rng.random() < 0.3:
            items = writer.write(text.lone_letter(rng))
        else:
            items = writer.number(1, plain=True)
        if rng.random() < 0.5:
            self._surround(bounds(items), writer, Ruler(size, rng))
        shown = items + self._enclosure(0)
        self.sheet.items += items if rng.random() > 0.1 else []
        self._frame(bounds(shown, self.linear), self._margins(0.5) + 0.04 * size)

    def _among(self) -> None:
        """A digit cut out of a number, with parts of the ones beside it."""
        rng = self._rng
        size = self._choose_size(self.room[0] * 0.8)
        hand = Hand(size, self.darkness, self._corpus, rng, is_old=rng.random() < 0.5)
        before, after = (("", "1", "2", "3", *"0123456789")[rng.integers(14)] for _ in range(2))
        items = hand.write(before + text.digits(1, rng) + (after if rng.random() < 0.6 else "."))
        digits = [item for item in items if item.kind == Kind.DIGIT]
        self.sheet.items += items
        self._surround(bounds(items), hand, Ruler(size, rng))
        self._frame(bounds([digits[len(before)]], self.linear), rng.uniform(0.02, 0.4, 4) * size)

    def _cell(self) -> None:
        """A table's cell, cut out with scraps of its walls. It may be empty."""
        rng = self._rng
        size = self._choose_size(self.room[0] * 0.72)
        half = np.minimum(
            size * rng.uniform(0.65, 1.4) * np.exp(rng.normal(0, 0.08, 2)), self.room[0] / 2 - 1
        )
        ruler, writer = Ruler(size, rng), self._writer(0.45)
        walls = np.array([[-1], [1]]) * half + rng.normal(0, 0.08 * half[0], (2, 2))
        reach = half * (3 if rng.random() < 0.8 else rng.uniform(0.7, 1))
        for x, y in walls + (rng.random() < 0.25) * rng.normal(0, 0.15 * half[0], 2):
            self.sheet.items += [
                ruler.line(x, -reach[1], x, reach[1], rng.choice([1, 1, 2.5])),
                ruler.line(-reach[0], y, reach[0], y, rng.choice([1, 1, 2.5])),
            ]
        if isinstance(writer, Hand) and rng.random() < 0.25:  # it runs off the top or the foot
            digit = writer.write("1" if rng.random() < 0.4 else text.digits(1, rng))
            y = rng.choice([1, 1, -1]) * (half[1] - rng.uniform(0.3, 0.55) * size)
            self.sheet.items += centred(digit, rng.normal(0, 0.2 * half[0]), y)
        else:
            self._fill(writer, np.concatenate([-half, half]), 0.82)
        if isinstance(writer, Hand) and rng.random() < 0.12:  # a tail from the cell before
            y, end = rng.normal(0, 0.3 * size), walls[0, 0] + rng.uniform(0.1, 0.45) * size
            path = np.linspace((-half[0] - size, y + rng.normal(0, 0.3 * size)), (end, y), 12)
            self.sheet.items.append(Item([path], Layer.HAND, self.darkness, writer.pen))
        self._frame(np.concatenate([-half, half]), np.zeros(4))

    def _fill(self, writer: Writer, cell: Array, chance: float) -> None:
        rng, size = self._rng, writer.size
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

    def _table(self, size: float | None = None) -> None:
        rng = self._rng
        size = self.size = size or self._choose_size(48) * rng.uniform(0.7, 1)
        height = size * rng.uniform(1.0, 2.4)
        width = height * (1 if rng.random() < 0.45 else rng.uniform(1, 3.5))
        xs, ys = (self._rules(step) for step in (width, height))
        if rng.random() < 0.92:
            self.sheet.items += Ruler(size, rng).grid(xs, ys)
        writers: list[Writer] = [
            self._hand(),
            self._type(rng.uniform(0.55, 1.1) if size > 8 else 1),
        ]
        printed, filled = rng.choice([0, 0, 0.3, 0.6, 1]), rng.uniform(0.25, 1.3)
        for left, right in pairwise(xs):
            for top, bottom in pairwise(ys):
                self._fill(
                    writers[int(rng.random() < printed)],
                    np.array([left, top, right, bottom]),
                    filled,
                )
        if rng.random() < 0.4:
            self.sheet.items += moved(writers[1].word(), xs[0], ys[0] - size)

    def _column(self) -> None:
        """Counts that fill narrow rows, and end at the wall. Lines may lead up to them."""
        rng, add = self._rng, self.sheet.items.append
        size = self._choose_size(40)
        hand, ruler, leaders = self._hand(), Ruler(size, rng), rng.random() < 0.7
        ys, wall = self._rules(size * rng.uniform(1, 1.5)), rng.uniform(0.2, 0.55) * self.room[1]
        self.sheet.items += ruler.grid(np.array([-_FAR, wall]), ys)
        count = int(rng.integers(2, 5))
        for top, bottom in pairwise(ys):
            number = hand.write(text.digits(int(rng.integers(1, count + 1)), rng).zfill(count))
            left, _, right, _ = bounds(number)
            x = wall - (right - left) / 2 - rng.uniform(0, 0.4) * size
            number = centred(number, x, (top + bottom) / 2 + rng.normal(0, 0.06) * size)
            self.sheet.items += number
            if leaders:
                add(leader(bounds(number), hand.pen, self.darkness, rng, side=-1))

    def _rules(self, step: float) -> Array:
        """Where a table's rules lie along one axis. It may begin or end inside the picture."""
        rng, reach = self._rng, self.room[0] / 2 * 1.05
        start = (
            -reach - rng.uniform(0, step) if rng.random() < 0.6 else -reach * rng.uniform(0.3, 1)
        )
        end = reach + step if rng.random() < 0.7 else reach * rng.uniform(0.4, 1)
        return np.arange(start, max(end, start + 1.5 * step), step)[:10]

    def _page(self, size: float | None = None) -> None:
        """Lines of numbers, of print, or of both."""
        rng = self._rng
        size = self.size = size or self._choose_size(48) * rng.uniform(0.6, 1)
        hand, type_, ruler = self._hand(), self._type(rng.uniform(0.6, 1)), Ruler(size, rng)
        printed, words = rng.choice([0, 0, 0, 0.4, 1, 1]), rng.choice([0, 0, 0.15, 0.6])
        pitch, reach = size * rng.uniform(1.1, 2.3), self.room[0] / 2
        underlined, dense, leaders = rng.random(3) < (0.3, 0.22, 0.12)
        for y in self._rules(pitch):
            x = -reach - size + rng.uniform(0, reach) * (rng.random() < 0.5)
            if leaders:
                x = rng.normal(-0.4 * reach, 0.2 * size)
                box = np.array([x, y - size / 2, x, y + size / 2])
                self.sheet.items.append(leader(box, hand.pen, self.darkness, rng, side=-1))
            if underlined:
                self.sheet.items.append(ruler.underline(-2 * reach, 2 * reach, y + 0.55 * size))
            while x < reach and len(self.sheet.items) < 70:
                writer = type_ if rng.random() < printed else hand
                is_word = rng.random() < (0.8 if writer is type_ else words)
                count = int(rng.integers(1, 7))
                items = writer.word() if is_word else writer.number(count, dense)
                self.sheet.items += moved(items, x, y)
                spacing = rng.uniform(0.35, 0.7) if writer is type_ else rng.uniform(0.8, 2.5)
                x += bounds(items)[2] + writer.size * (0.3 if dense else spacing)
        if not underlined and rng.random() < 0.15:
            self._ruled_paper(ruler)

    def _far(self) -> None:
        """Writing too small to read, or none, as a first look at a large picture sees it."""
        rng, chance = self._rng, self._rng.random()
        self.size = float(np.exp(rng.uniform(np.log(2.5), np.log(13))))
        if chance < 0.32:
            self._table(self.size)
        elif chance < 0.56:
            self._page(self.size)
        elif chance < 0.76:
            number = self._writer(0.1).number(int(rng.integers(1, 6)))
            self.sheet.items += centred(number, *rng.uniform(-0.45, 0.45, 2) * self.room)
        if chance > 0.56 and rng.random() < 0.25:
            self._ruled_paper(Ruler(self.size, rng))
        if self.room[0] <= 64:
            self._frame(np.zeros(4), np.tile(rng.uniform(20, 36, 2), 2))

    def _huge(self) -> None:
        """Part of a digit that is far too large, as a close look at a large picture sees it."""
        self.size = self._rng.uniform(110, 420)
        items = self._writer(0.15).number(2, plain=True)
        points = np.vstack(items[0].paths)
        x, y = points[self._rng.integers(len(points))] + self._rng.normal(0, 20, 2)
        self.sheet.items += moved(items, -x, -y)

    def _reverse(self) -> None:
        """Writing on the other side shows through, mirrored; erased pencil shows the right way."""
        rng = self._rng
        middle = (self.corner + np.array(self.shape[::-1]) / 2) @ np.linalg.inv(self.linear)
        inked = bool(self.sheet.marks())
        mirror = np.array([1 if inked and rng.random() < 0.2 else -1, 1])
        darkness = np.exp(rng.uniform(-3.3, -1.1)) * (self.darkness if inked else 1)
        writer = self._writer(0.4)
        for line in range(-1, 2):
            items = writer.number(int(rng.integers(2, 6))) if rng.random() < 0.65 else writer.word()
            items = [replace(item, paths=[path * mirror for path in item.paths]) for item in items]
            place = middle + rng.normal(0, 0.3 * self.size, 2) + (0, 1.4 * line * self.size)
            self.sheet.items += [
                replace(item, layer=Layer.REVERSE, darkness=darkness, kind=None)
                for item in centred(items, *place)
            ]
