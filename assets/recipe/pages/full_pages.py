"""Kinds of large picture: a table, a column, a page, and views from too far or too near."""

from itertools import pairwise

import numpy as np

from digitpad.arrays import Array
from recipe.pages import text
from recipe.pages.layout import FAR, Layout
from recipe.pages.ruling import Ruler, leader
from recipe.pages.sheet import bounds
from recipe.pages.writers import Writer, centred, moved


def table(layout: Layout, size: float | None = None) -> None:
    rng = layout.rng
    size = layout.size = size or layout.choose_size(48) * rng.uniform(0.7, 1)
    height = size * rng.uniform(1.0, 2.4)
    width = height * (1 if rng.random() < 0.45 else rng.uniform(1, 3.5))
    xs, ys = (_rules(layout, step) for step in (width, height))
    if rng.random() < 0.92:
        layout.sheet.items += Ruler(size, rng).grid(xs, ys)
    writers: list[Writer] = [
        layout.hand(),
        layout.type(rng.uniform(0.55, 1.1) if size > 8 else 1),
    ]
    printed, filled = rng.choice([0, 0, 0.3, 0.6, 1]), rng.uniform(0.25, 1.3)
    for left, right in pairwise(xs):
        for top, bottom in pairwise(ys):
            layout.fill(
                writers[int(rng.random() < printed)],
                np.array([left, top, right, bottom]),
                filled,
            )
    if rng.random() < 0.4:
        layout.sheet.items += moved(writers[1].word(), xs[0], ys[0] - size)


def column(layout: Layout) -> None:
    """Counts that fill narrow rows, and end at the wall. Lines may lead up to them."""
    rng, add = layout.rng, layout.sheet.items.append
    size = layout.choose_size(40)
    hand, ruler, leaders = layout.hand(), Ruler(size, rng), rng.random() < 0.7
    ys, wall = _rules(layout, size * rng.uniform(1, 1.5)), rng.uniform(0.2, 0.55) * layout.room[1]
    layout.sheet.items += ruler.grid(np.array([-FAR, wall]), ys)
    count = int(rng.integers(2, 5))
    for top, bottom in pairwise(ys):
        number = hand.write(text.digits(int(rng.integers(1, count + 1)), rng).zfill(count))
        left, _, right, _ = bounds(number)
        x = wall - (right - left) / 2 - rng.uniform(0, 0.4) * size
        number = centred(number, x, (top + bottom) / 2 + rng.normal(0, 0.06) * size)
        layout.sheet.items += number
        if leaders:
            add(leader(bounds(number), hand.pen, layout.darkness, rng, side=-1))


def page(layout: Layout, size: float | None = None) -> None:
    """Lines of numbers, of print, or of both."""
    rng = layout.rng
    size = layout.size = size or layout.choose_size(48) * rng.uniform(0.6, 1)
    hand, type_, ruler = layout.hand(), layout.type(rng.uniform(0.6, 1)), Ruler(size, rng)
    printed, words = rng.choice([0, 0, 0, 0.4, 1, 1]), rng.choice([0, 0, 0.15, 0.6])
    pitch, reach = size * rng.uniform(1.1, 2.3), layout.room[0] / 2
    underlined, dense, leaders = rng.random(3) < (0.3, 0.22, 0.12)
    for y in _rules(layout, pitch):
        x = -reach - size + rng.uniform(0, reach) * (rng.random() < 0.5)
        if leaders:
            x = rng.normal(-0.4 * reach, 0.2 * size)
            box = np.array([x, y - size / 2, x, y + size / 2])
            layout.sheet.items.append(leader(box, hand.pen, layout.darkness, rng, side=-1))
        if underlined:
            layout.sheet.items.append(ruler.underline(-2 * reach, 2 * reach, y + 0.55 * size))
        while x < reach and len(layout.sheet.items) < 70:
            writer = type_ if rng.random() < printed else hand
            is_word = rng.random() < (0.8 if writer is type_ else words)
            count = int(rng.integers(1, 7))
            items = writer.word() if is_word else writer.number(count, dense)
            layout.sheet.items += moved(items, x, y)
            spacing = rng.uniform(0.35, 0.7) if writer is type_ else rng.uniform(0.8, 2.5)
            x += bounds(items)[2] + writer.size * (0.3 if dense else spacing)
    if not underlined and rng.random() < 0.15:
        layout.rule_paper(ruler)


def far(layout: Layout) -> None:
    """Writing too small to read, or none, as a first look at a large picture sees it."""
    rng, chance = layout.rng, layout.rng.random()
    layout.size = float(np.exp(rng.uniform(np.log(2.5), np.log(13))))
    if chance < 0.32:
        table(layout, layout.size)
    elif chance < 0.56:
        page(layout, layout.size)
    elif chance < 0.76:
        number = layout.writer(0.1).number(int(rng.integers(1, 6)))
        layout.sheet.items += centred(number, *rng.uniform(-0.45, 0.45, 2) * layout.room)
    if chance > 0.56 and rng.random() < 0.25:
        layout.rule_paper(Ruler(layout.size, rng))
    if layout.room[0] <= 64:
        layout.frame(np.zeros(4), np.tile(rng.uniform(20, 36, 2), 2))


def huge(layout: Layout) -> None:
    """Part of a digit that is far too large, as a close look at a large picture sees it."""
    layout.size = layout.rng.uniform(110, 420)
    items = layout.writer(0.15).number(2, plain=True)
    points = np.vstack(items[0].paths)
    x, y = points[layout.rng.integers(len(points))] + layout.rng.normal(0, 20, 2)
    layout.sheet.items += moved(items, -x, -y)


def _rules(layout: Layout, step: float) -> Array:
    """Where a table's rules lie along one axis. It may begin or end inside the picture."""
    rng, reach = layout.rng, layout.room[0] / 2 * 1.05
    start = -reach - rng.uniform(0, step) if rng.random() < 0.6 else -reach * rng.uniform(0.3, 1)
    end = reach + step if rng.random() < 0.7 else reach * rng.uniform(0.4, 1)
    return np.arange(start, max(end, start + 1.5 * step), step)[:10]
