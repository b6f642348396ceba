"""A writer puts a text on the sheet, by hand or in type, in one style throughout."""

from dataclasses import replace
from itertools import pairwise
from typing import Protocol

import cv2
import numpy as np
from numpy.random import Generator

from digitpad.arrays import Array
from digitpad.finder.maps import Kind
from recipe import fonts, symbols
from recipe.corpus import Corpus
from recipe.forms import curve, some_form
from recipe.hand import distort, retrace, scribble, write
from recipe.pages import text
from recipe.pages.sheet import Item, Layer, bounds, corners
from recipe.pen import Pen
from recipe.samples import NOTHING

_SIGNS = {".": Kind.POINT, ",": Kind.COMMA, "-": Kind.MINUS, "/": Kind.SLASH, ":": Kind.COLON}


class Writer(Protocol):
    size: float
    """The digits' height in pixels."""

    def number(self, count: int, plain: bool = False) -> list[Item]:
        """A number of so many digits, from x = 0, with its middle at y = 0."""

    def word(self) -> list[Item]: ...


def moved(items: list[Item], x: float, y: float) -> list[Item]:
    return [replace(item, paths=[np.add(path, (x, y)) for path in item.paths]) for item in items]


def centred(items: list[Item], x: float, y: float) -> list[Item]:
    left, top, right, bottom = bounds(items)
    return moved(items, x - (left + right) / 2, y - (top + bottom) / 2)


class Hand:
    def __init__(
        self,
        size: float,
        darkness: float,
        corpus: Corpus,
        rng: Generator,
        width: float | None = None,
        is_old: bool = False,
    ) -> None:
        """`width` is the pen's, in digit heights. An old hand leans far and writes with a quill."""
        self.size, self._corpus, self._rng = size, corpus, rng
        if width is None:
            width = (
                min(np.exp(rng.normal(-2.65, 0.45)), 0.25)
                if rng.random() < 0.95
                else rng.uniform(0.15, 0.25)
            )
        self.pen = Pen.some(max(width * size / 2, min(0.35, 0.03 * size)), rng)
        if is_old:
            self.pen = replace(self.pen, swell=rng.uniform(0.4, 1))
        self.darkness = min(max(darkness, 0.16 / self.pen.radius), 1)  # a fine pen is paler
        self._source = rng.choice(
            ["templates", "retraced", "mnist", "font"], p=[0.63, 0.21, 0.13, 0.03]
        )
        self._font = int(rng.integers(len(fonts.HAND_FONTS)))
        self._lean = (
            rng.normal(0.08, 0.15) if rng.random() < 0.78 and not is_old else rng.uniform(0.25, 0.8)
        )
        self._width = np.exp(rng.normal(0, 0.23))
        self._gap = rng.uniform(-0.05, 0.28) if rng.random() < 0.77 else rng.uniform(0.3, 0.9)
        self._nests = rng.random() < 0.3
        self._freedom = 0.45 if rng.random() < 0.7 else rng.uniform(0.6, 1.1)
        self._wander = rng.uniform(0.3, 1.5)
        self._zero = rng.uniform(0.4, 0.9) if rng.random() < 0.35 else 1.0
        self._joins = rng.uniform(0.2, 0.9) if rng.random() < 0.22 else 0.0
        self._climb = rng.normal(0, 0.035)
        self._shrink = rng.uniform(0.88, 1) if rng.random() < 0.2 else 1.0
        self._initial = rng.uniform(1.1, 1.45) if rng.random() < 0.12 else 1.0
        self._written: dict[str, list[Array]] = {}

    def number(self, count: int, plain: bool = False) -> list[Item]:
        return self.write((text.digits if plain else text.number)(count, self._rng))

    def word(self) -> list[Item]:
        items, x = [], 0.0
        for letter in text.handwritten_word(self._rng):
            tall = letter.isupper() or letter in "bdfghjklpqty"
            strokes = distort(self._corpus.glyph_strokes(self._font, letter), self._rng, 0.6, 0.3)
            drop = 0.3 if letter in "gjpqy" else 0.0 if tall else 0.22
            strokes = self._fitted(strokes, 1.0 if tall else 0.55, drop)
            item, x = self._placed(strokes, x, Kind.OTHER)
            items.append(item)
            x += self._rng.uniform(-0.03, 0.15) * self.size
        return items

    def write(self, characters: str) -> list[Item]:
        rng, size = self._rng, self.size
        items: list[Item] = []
        x, scale, last = 0.0, 1.0, None
        for position, character in enumerate(characters):
            if character == " ":
                x, last = x + rng.uniform(0.3, 0.9) * size, None
                continue
            height = scale * (self._initial if position == 0 and len(characters) > 2 else 1)
            kind, strokes, label = self._strokes(character, height, position == len(characters) - 1)
            gap = self._gap + rng.normal(0, 0.07 * self._wander)
            if character == "1" or characters[position - 1] == "1":
                gap = max(gap, 0.02) + 0.06
            if kind != Kind.DIGIT or last is None:
                gap = max(gap, 0) * 0.6 + rng.uniform(-0.02, 0.14)
            item, x = self._placed(strokes, x + gap * size + self.pen.radius, kind)
            if kind == Kind.DIGIT:
                is_tent = characters[position - 1] == character == "1"  # two 1s that touch
                if last and self._nests and not is_tent and rng.random() < 0.7:
                    item, x = self._nested(item, x, last)
                item = self._finished(item, int(character))
                if last and rng.random() < self._joins * (1.5 if character == "0" else 0.6):
                    items.append(self._ligature(last, item))
                scale = max(scale * self._shrink, 0.6)
            elif kind in (Kind.POINT, Kind.COLON):
                radius = max(self.pen.radius * (0.9 + 0.8 * rng.random() ** 2), 0.02 * size, 0.6)
                item = replace(item, pen=Pen(min(radius, 0.14 * size)))
            items.append(replace(item, label=label))
            last = item if kind == Kind.DIGIT else None
        return items

    def _strokes(
        self, character: str, scale: float, is_last: bool
    ) -> tuple[Kind, list[Array], int]:
        """A mark's kind, its upright strokes in pixels round x = 0, and its label."""
        rng = self._rng
        drop = rng.normal(0, 0.05 * self._wander)
        height = scale * np.exp(rng.normal(0, 0.09 * self._wander))
        if character.isdigit():
            if character == "0":
                height *= self._zero
                drop += (1 - self._zero) * 0.3
            elif character in "34579" and rng.random() < 0.1:
                height, drop = height * 1.25, drop + 0.15
            return Kind.DIGIT, self._fitted(self._digit(character), height, drop), int(character)
        if character == text.RAISED:
            return Kind.POINT, [self._dot(rng.uniform(-0.3, 0.15))], -1
        if character in _SIGNS:
            return _SIGNS[character], self._sign(character, is_last), -1
        if character == text.STRUCK:
            strokes = self._digit(str(rng.integers(10)))
            ends = rng.normal([[-50, 30], [50, -30]], 14, (rng.integers(1, 4), 2, 2))
            over = scribble(rng) if rng.random() < 0.5 else [*ends, ends[0] * (1, -1)]
            middle = np.vstack(over).mean(axis=0)
            return (
                Kind.OTHER,
                self._fitted([*strokes, *(path - middle for path in over)], 1.1, drop),
                NOTHING,
            )
        named = {text.EQUALS: "equals", text.HASH: "hash", text.HALF: "half"}.get(character)
        symbol = (
            symbols.NAMED.index(named) if named else symbols.some_symbol(self._corpus, rng, 0.7)
        )
        strokes = symbols.write_symbol(symbol, self._corpus, rng, 0.4)
        small = character in (text.EQUALS, text.HASH)
        return (
            Kind.OTHER,
            self._fitted(strokes, rng.uniform(0.22, 0.7) if small else height, drop),
            NOTHING + 1 + symbol,
        )

    def _digit(self, character: str) -> list[Array]:
        rng = self._rng
        if self.size < 12 and character in self._written:  # too small to show a difference
            return self._written[character]
        if self._source in ("templates", "mnist"):
            strokes = write(some_form(character, rng), rng, self._freedom)
        elif self._source == "font":
            strokes = distort(self._corpus.glyph_strokes(self._font, character), rng, 0.8, 0.4)
        else:
            strokes = distort(retrace(self._corpus.mnist(int(character), rng)), rng, 0.5, 0.3)
            strokes = [path + np.outer(path[:, 1], (0.15, 0)) for path in strokes]  # MNIST leans
        self._written[character] = strokes
        return strokes

    def _finished(self, item: Item, digit: int) -> Item:
        """Some digits are written over twice, and some hands are MNIST's own pixels."""
        rng = self._rng
        if self._source == "mnist":
            ink = self._corpus.mnist(digit, rng)
            x, y, width, height = cv2.boundingRect(ink)
            left, top, right, bottom = bounds([item])
            half = min((bottom - top) * width / height, right - left + 0.3 * self.size) / 2
            place = corners((left + right) / 2 - half, top, (left + right) / 2 + half, bottom)
            image = ink[y : y + height, x : x + width]
            return replace(item, paths=[place], pen=None, image=image)
        if rng.random() < 0.025:
            again = [path + rng.normal(0, 0.035 * self.size, 2) for path in item.paths]
            item = replace(item, paths=item.paths + again)
        return item

    def _dot(self, level: float) -> Array:
        spread = 0.002 + 0.033 * self._rng.random() ** 2
        dot: Array = self._rng.normal((0, level), spread, (3, 2)) * self.size
        return dot

    def _sign(self, character: str, is_last: bool) -> list[Array]:
        rng = self._rng
        if character == ".":
            return [self._dot(rng.uniform(0.22, 0.58))]
        if character == ":":
            return [self._dot(rng.uniform(-0.3, -0.08)), self._dot(rng.uniform(0.18, 0.42))]
        if character == ",":
            length, top = rng.uniform(0.2, 0.5), rng.uniform(0.25, 0.5)
            start, end = (0.0, top), (-length * rng.uniform(0, 0.6), top + length)
        elif character == "-":
            length, level = rng.uniform(0.25, 1.6 if is_last else 0.8), rng.normal(0.03, 0.12)
            level += rng.uniform(-0.3, 0.4) * is_last
            rise = length * rng.uniform(0, 0.9) * (is_last and length < 0.6 and rng.random() < 0.4)
            start, end = (0, level), (length, level + length * rng.normal(-0.04, 0.12) - rise)
        else:
            half, lean = rng.uniform(0.6, 0.9), rng.uniform(0.2, 0.55)
            start, end = (half * lean, -half), (-half * lean, half)
        points = np.linspace(start, end, 3)
        points[1] += rng.normal(0, 0.015, 2)
        return [curve(points, np.zeros(3, bool)) * self.size]

    def _fitted(self, strokes: list[Array], height: float, drop: float) -> list[Array]:
        points = np.vstack(strokes)
        low, high = points.min(axis=0), points.max(axis=0)
        scale = height * self.size / max(high[1] - low[1], 0.75 * (high[0] - low[0]), 1)
        stretch = (scale * self._width, scale)
        return [(path - (low + high) / 2) * stretch + (0, drop * self.size) for path in strokes]

    def _placed(self, strokes: list[Array], x: float, kind: Kind) -> tuple[Item, float]:
        """The mark with its left edge at x, leaning, and where it ends."""
        across = np.concatenate([path[:, 0] for path in strokes])
        # A bar or a tail may reach over the next mark.
        reach = np.ptp(across) * (self._rng.uniform(0.7, 1) if self._rng.random() < 0.15 else 1)
        reach *= self._rng.uniform(0.3, 1) if kind == Kind.SLASH else 1
        shift = x - across.min() - (np.ptp(across) - reach) / 2 * (kind == Kind.SLASH)
        shear = np.array([[1, 0], [-self._lean, 1]])
        paths = [path @ shear + (shift, self._climb * x) for path in strokes]
        darkness = min(self.darkness * self._rng.uniform(0.85, 1.1), 1)
        item = Item(paths, Layer.HAND, darkness, self.pen, kind=kind, size=self.size)
        return item, x + reach + self.pen.radius

    def _nested(self, item: Item, end: float, before: Item) -> tuple[Item, float]:
        """Slide a digit under the bar or tail of the one before, until they touch or nearly do."""
        if before.pen is None:
            return item, end
        steps = np.vstack(item.paths)[:, None] - np.vstack(before.paths)
        clearance = 2 * self.pen.radius + self._rng.uniform(-0.08, 0.12) * self.size
        reach = np.sqrt(np.maximum(max(clearance, 0.04 * self.size) ** 2 - steps[..., 1] ** 2, 0))
        room = (steps[..., 0] - reach)[reach > 0].min(initial=0.8 * self.size)
        room += self._rng.uniform(0, 0.08) * self.size * (clearance < 2 * self.pen.radius)
        return moved([item], -room, 0)[0], end - room

    def _ligature(self, first: Item, second: Item) -> Item:
        """The pen stays down between two digits. That ink is neither's."""
        start, end = first.paths[-1][-1], second.paths[0][0]
        if self._rng.random() < 0.3:  # along the foot
            start, end = (path[path[:, 1].argmax()] for path in (first.paths[-1], second.paths[0]))
        middle = (start + end) / 2 + (0, self._rng.uniform(-0.05, 0.2) * self.size)
        path = curve(np.array([start, middle, end]), np.zeros(3, bool))
        pen = replace(self.pen, radius=self.pen.radius * self._rng.uniform(0.6, 1))
        return Item([path], Layer.HAND, self.darkness * self._rng.uniform(0.6, 1), pen)


class Type:
    def __init__(self, size: float, darkness: float, corpus: Corpus, rng: Generator) -> None:
        self.size, self.darkness, self._corpus, self._rng = size, darkness, corpus, rng
        self._font = int(rng.choice(fonts.PRINT_FONTS))
        self._stretch = np.exp(rng.normal(-0.03, 0.11))
        self._tracking = rng.uniform(-1, 2) if rng.random() < 0.85 else rng.uniform(2, 8)
        self._bold = rng.random() < 0.25

    def number(self, count: int, plain: bool = False) -> list[Item]:
        characters = (
            text.digits(count, self._rng) if plain else text.number(count, self._rng, False)
        )
        items = []
        for character, x in zip(characters, self._places(characters), strict=False):
            item = self._item(self._corpus.glyph(self._font, character), x)
            kind, digit = (
                (_SIGNS[character], -1) if character in _SIGNS else (Kind.DIGIT, int(character))
            )
            items.append(replace(item, kind=kind, label=digit))
        return items

    def word(self) -> list[Item]:
        return self.write(text.word(self._rng))

    def write(self, characters: str) -> list[Item]:
        """As one item, which is not to be read."""
        places = self._places(characters)
        image = np.zeros((fonts.CELL, places[-1] + fonts.CELL), np.uint8)
        for character, (x, _) in zip(characters, pairwise(places), strict=True):
            cell = image[:, x : x + fonts.CELL]
            np.maximum(cell, self._corpus.glyph(self._font, character), out=cell)
        return [self._item(image, 0)]

    def _places(self, characters: str) -> list[int]:
        advances = self._corpus.atlas.advances[self._font]
        steps = [advances[fonts.CHARACTERS.index(each)] + self._tracking for each in characters]
        places: list[int] = np.cumsum([0, *steps]).round().astype(int).tolist()
        return places

    def _item(self, image: Array, x: int) -> Item:
        if self._bold:
            image = cv2.dilate(image, np.ones((3, 3), np.uint8))
        left, top, width, height = cv2.boundingRect(image)
        place = corners(left, top, left + width, top + height)
        place += (x - fonts.ORIGIN, fonts.CAP_HEIGHT / 2 - fonts.BASELINE)
        place *= np.array([self._stretch, 1]) * self.size / fonts.CAP_HEIGHT
        crop = image[top : top + height, left : left + width]
        return Item([place], Layer.PRINT, self.darkness, image=crop, size=self.size)
