"""Kinds of small picture: a cropped number, a cell, a digit alone or among its neighbours."""

import numpy as np

from digitpad.arrays import Array
from digitpad.finder.maps import Kind
from recipe.hand import rotation
from recipe.pages import text
from recipe.pages.layout import FAR, Layout
from recipe.pages.ruling import Ruler, leader, ring
from recipe.pages.sheet import Item, Layer, bounds
from recipe.pages.writers import Hand, Type, Writer, centred


def strip(layout: Layout) -> None:
    """One number, as on a cheque or a form."""
    rng, add = layout.rng, layout.sheet.items.extend
    size = layout.choose_size(min(layout.room[0] * 0.8, 60))
    slope = abs(layout.linear[0, 1]) + 1e-3
    most = min(layout.room[1] / size, (layout.room[0] / size - 1) / slope + 1)
    count = max(int(most * rng.uniform(0.55, 1.15)), 1)
    writer, ruler, chance = layout.writer(0.08), Ruler(size, rng), rng.random()
    first = len(layout.sheet.items)
    if chance < 0.22:
        number = _boxed(layout, writer, ruler, max(int(count * 0.8), 2))
    elif chance < 0.25:
        number = writer.word()
    else:
        number = writer.number(count)
    left, top, right, bottom = box = bounds(number)
    if chance > 0.22:
        _surround(layout, box, writer, ruler)
    shown = number + _enclosure(layout, first)
    if rng.random() < 0.18:
        words = layout.type(rng.uniform(0.45, 1)).write(text.label(rng))
        gap = rng.uniform(0.2, 0.9) * size + np.ptp(bounds(words)[::2]) / 2
        x = left - gap if rng.random() < 0.8 else right + gap
        words = centred(words, x, (top + bottom) / 2 + rng.uniform(0, 0.4) * size)
        shown += words if rng.random() < 0.7 else []
        add(words)
    if rng.random() < 0.18:
        for side in (-1, 1):
            other = layout.writer(0.4)
            items = other.number(count) if rng.random() < 0.6 else other.word()
            y = (top + bottom) / 2 + side * ((bottom - top) / 2 + size * rng.uniform(0.55, 1.1))
            add(centred(items, rng.uniform(left, right), y))
    if rng.random() > 0.05:
        add(number)
    layout.frame(bounds(shown, layout.linear), _margins(layout, 0.22))


def amount(layout: Layout) -> None:
    """A hurried sum in a narrow field, which fills its picture."""
    rng = layout.rng
    size = layout.size = rng.uniform(22, 0.68 * layout.room[0])
    layout.darkness = rng.uniform(0.45, 0.95)
    layout.linear = rotation(rng.normal(0, 0.03))
    hand = Hand(size, layout.darkness, layout.corpus, rng, np.exp(rng.normal(-2.6, 0.28)))
    count = int(layout.room[1] / size * rng.uniform(0.8, 1.25))
    number = hand.write(text.amount(count, rng))
    box, ruler = bounds(number), Ruler(size, rng)
    if rng.random() < 0.25:  # the writing overruns its field
        for y in box[1::2] + rng.uniform(-0.15, 0.3, 2) * (size, -size):
            layout.sheet.items.append(ruler.line(-FAR, y, box[2] + FAR, y))
    else:
        _surround(layout, box, hand, ruler)
    layout.sheet.items += number
    layout.frame(bounds(number, layout.linear), rng.uniform(-0.05, 0.38, 4) * size)


def lone(layout: Layout) -> None:
    """One mark with little round it, as in a data set, or the only one in a photo."""
    rng = layout.rng
    size = layout.choose_size(layout.room[0] * 0.9)
    if rng.random() < 0.1:  # bold, and cropped to the ink
        hand = Hand(size, layout.darkness, layout.corpus, rng, rng.uniform(0.14, 0.34))
        items = (hand if rng.random() < 0.7 else layout.type()).number(1, plain=True)
        layout.sheet.items += items
        layout.frame(
            bounds(items, layout.linear),
            np.full(4, items[0].pen.radius - 1 if items[0].pen else -1),
        )
        return
    writer = layout.writer(0.14)
    if isinstance(writer, Hand) and rng.random() < 0.2:
        items = writer.write(text.OTHER if rng.random() < 0.85 else text.HALF)
    elif isinstance(writer, Type) and rng.random() < 0.3:
        items = writer.write(text.lone_letter(rng))
    else:
        items = writer.number(1, plain=True)
    if rng.random() < 0.5:
        _surround(layout, bounds(items), writer, Ruler(size, rng))
    shown = items + _enclosure(layout, 0)
    layout.sheet.items += items if rng.random() > 0.1 else []
    layout.frame(bounds(shown, layout.linear), _margins(layout, 0.5) + 0.04 * size)


def among(layout: Layout) -> None:
    """A digit cut out of a number, with parts of the ones beside it."""
    rng = layout.rng
    size = layout.choose_size(layout.room[0] * 0.8)
    hand = Hand(size, layout.darkness, layout.corpus, rng, is_old=rng.random() < 0.5)
    before, after = (("", "1", "2", "3", *"0123456789")[rng.integers(14)] for _ in range(2))
    items = hand.write(before + text.digits(1, rng) + (after if rng.random() < 0.6 else "."))
    digits = [item for item in items if item.kind == Kind.DIGIT]
    layout.sheet.items += items
    _surround(layout, bounds(items), hand, Ruler(size, rng))
    layout.frame(bounds([digits[len(before)]], layout.linear), rng.uniform(0.02, 0.4, 4) * size)


def cell(layout: Layout) -> None:
    """A table's cell, cut out with scraps of its walls. It may be empty."""
    rng = layout.rng
    size = layout.choose_size(layout.room[0] * 0.72)
    half = np.minimum(
        size * rng.uniform(0.65, 1.4) * np.exp(rng.normal(0, 0.08, 2)), layout.room[0] / 2 - 1
    )
    ruler, writer = Ruler(size, rng), layout.writer(0.45)
    walls = np.array([[-1], [1]]) * half + rng.normal(0, 0.08 * half[0], (2, 2))
    reach = half * (3 if rng.random() < 0.8 else rng.uniform(0.7, 1))
    for x, y in walls + (rng.random() < 0.25) * rng.normal(0, 0.15 * half[0], 2):
        layout.sheet.items += [
            ruler.line(x, -reach[1], x, reach[1], float(rng.choice([1, 1, 2.5]))),
            ruler.line(-reach[0], y, reach[0], y, float(rng.choice([1, 1, 2.5]))),
        ]
    if isinstance(writer, Hand) and rng.random() < 0.25:  # it runs off the top or the foot
        digit = writer.write("1" if rng.random() < 0.4 else text.digits(1, rng))
        y = rng.choice([1, 1, -1]) * (half[1] - rng.uniform(0.3, 0.55) * size)
        layout.sheet.items += centred(digit, rng.normal(0, 0.2 * half[0]), y)
    else:
        layout.fill(writer, np.concatenate([-half, half]), 0.82)
    if isinstance(writer, Hand) and rng.random() < 0.12:  # a tail from the cell before
        y, end = rng.normal(0, 0.3 * size), walls[0, 0] + rng.uniform(0.1, 0.45) * size
        path = np.linspace((-half[0] - size, y + rng.normal(0, 0.3 * size)), (end, y), 12)
        layout.sheet.items.append(Item([path], Layer.HAND, layout.darkness, writer.pen))
    layout.frame(np.concatenate([-half, half]), np.zeros(4))


def _margins(layout: Layout, usual: float) -> Array:
    rng = layout.rng
    margins: Array = rng.exponential(usual * rng.choice([0.3, 1, 2.5]), 4) * layout.size
    return margins + rng.uniform(-0.03, 0.06) * layout.size


def _enclosure(layout: Layout, since: int) -> list[Item]:
    """The boxes or ring just drawn, if the picture is to show them whole."""
    near = [each for each in layout.sheet.items[since:] if np.abs(bounds([each])).max() < 0.8 * FAR]
    return near if layout.rng.random() < 0.65 else []


def _boxed(layout: Layout, writer: Writer, ruler: Ruler, count: int) -> list[Item]:
    rng = layout.rng
    room = layout.size * (1 if rng.random() < 0.75 else 1.5)
    pitch, half = room * rng.uniform(0.8, 1.7), room * rng.uniform(0.55, 1.1)
    layout.sheet.items += ruler.boxes(np.arange(count + 1) * pitch, -half, half)
    filled = [n for n in range(count) if n == count - 1 or rng.random() < 0.88]
    places = [
        np.array([(n + 0.5) * pitch, 0]) + rng.normal(0, 0.1 * layout.size, 2) for n in filled
    ]
    return [item for place in places for item in centred(writer.number(1, True), *place)]


def _surround(layout: Layout, box: Array, writer: Writer, ruler: Ruler) -> None:
    rng, size, add = layout.rng, layout.size, layout.sheet.items.append
    left, top, right, bottom = box
    if rng.random() < 0.42:
        reach = rng.uniform(0.1, 1.5, 2) * size if rng.random() < 0.35 else np.full(2, FAR)
        add(
            ruler.underline(
                left - reach[0], right + reach[1], bottom + rng.normal(0.02, 0.15) * size
            )
        )
    if rng.random() < 0.14:
        y = top - rng.normal(0.15, 0.15) * size
        add(ruler.line(left - FAR, y, right + FAR, y))
    for x, side in ((left, -1), (right, 1)):
        if rng.random() < 0.13:
            x += side * rng.uniform(-0.03, 0.6) * size
            add(ruler.line(x, top - FAR, x, bottom + FAR, float(rng.choice([1, 1, 2.5]))))
    if rng.random() < 0.08:
        layout.rule_paper(ruler)
    if isinstance(writer, Hand) and rng.random() < 0.05:
        y = bottom + rng.uniform(0.05, 0.3, 2) * size
        path = np.linspace((left - 0.2 * size, y[0]), (right + 0.2 * size, y[1]), 12)
        add(Item([path], Layer.HAND, layout.darkness, writer.pen))
    if isinstance(writer, Hand) and rng.random() < 0.06:
        add(leader(box, writer.pen, layout.darkness, rng))
    if (
        isinstance(writer, Hand)
        and right - left < min(3 * size, layout.room[1])
        and rng.random() < 0.3 * (size < 0.55 * layout.room[0])
    ):
        add(ring(box, writer.pen, layout.darkness, rng))
