"""Readings made by hand, for tests that must not depend on how well a picture is read."""

import numpy as np

from digitpad.numbers.reading import Mark, Number, Reading, Table

SIZE = (600, 800)


def number(text, left, top, line=0, cell=None):
    """A trailing ? makes it unsure. Each character is 20 by 30 pixels."""
    unsure, text = text.endswith("?"), text.rstrip("?")
    confidence = 0.5 if unsure else 0.99
    marks = tuple(
        Mark(
            each, (left + 20 * n, top, left + 20 * n + 20, top + 30), line, np.eye(9), None, unsure
        )
        for n, each in enumerate(text)
    )
    box = (left, top, left + 20 * len(text), top + 30)
    return Number(text, confidence, unsure, line, box, marks, cell)


def reading(lines=(), cells=(), turned=0, missed=False):
    """Lines of numbers from y = 20, above a table of cells 150 by 50 from (50, 300)."""
    numbers = [
        number(text, 50 + 200 * n, 20 + 60 * line, line)
        for line, texts in enumerate(lines)
        for n, text in enumerate(texts)
    ]
    for r, row in enumerate(cells):
        line = numbers[-1].line + 1 if numbers else 0
        numbers += [
            number(text, 60 + 150 * c, 310 + 50 * r, line, (0, r, c))
            for c, text in enumerate(row)
            if text.rstrip("?")
        ]
    tables = ()
    if cells:
        texts = [[text.rstrip("?") for text in row] for row in cells]
        unsure = [[text.endswith("?") for text in row] for row in cells]
        boxes = [
            [(50 + 150 * c, 300 + 50 * r, 200 + 150 * c, 350 + 50 * r) for c in range(len(row))]
            for r, row in enumerate(cells)
        ]
        tables = (Table((50, 300, *boxes[-1][-1][2:]), texts, unsure, boxes),)
    by_line = {}
    for each in numbers:
        by_line.setdefault(each.line, []).append(each.text)
    text = "\n".join(map(" ".join, by_line.values()))
    marks = tuple(mark for each in numbers for mark in each.marks)
    doubt = missed or any(text.endswith("?") for row in (*lines, *cells) for text in row)
    return Reading(text, marks, tuple(numbers), tables, doubt, turned, SIZE)
