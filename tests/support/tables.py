"""Seeded pictures of ruled tables, with the true place of every cell."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from support.handwriting import number_strokes

SHIFT = 4  # OpenCV draws at a sixteenth of a pixel.


@dataclass(frozen=True)
class Table:
    grey: np.ndarray
    corners: np.ndarray  # (rows + 1, columns + 1, 2), x and y
    texts: list  # rows of strings
    merged: list  # (top, left, bottom, right) in cells, the last two exclusive

    @property
    def shape(self):
        return len(self.texts), len(self.texts[0])

    @property
    def centres(self):
        """Shape (rows, columns, 2)."""
        return (self.corners[:-1, :-1] + self.corners[1:, 1:]) / 2

    @property
    def anchors(self):
        """Shape (rows, columns, 2): the position that each one's cell goes by."""
        anchors = np.moveaxis(np.indices(self.shape), 0, -1)
        for top, left, bottom, right in self.merged:
            anchors[top:bottom, left:right] = top, left
        return anchors


def draw_table(
    rows,
    columns,
    seed=0,
    *,
    texts=None,
    cell=(90, 56),
    uneven=0.0,
    merged=(),
    style="ruled",
    thickness=2,
    border=None,
    darkness=0.7,
    breaks=0.0,
    dashes=0,
    wobble=0.0,
    stray=0.05,
    **camera,
):
    """A table on paper, as `photograph` takes it with the options in `camera`.

    texts      rows of strings, or a function of row and column; empty cells by default
    cell       width and height in pixels; `uneven` is the share by which widths vary
    merged     (top, left, bottom, right) of each merged cell
    style      "ruled", "open" (no outer border), "open sides", "comb", "boxes" set apart,
               or a frame with "columns only" or "rows only"
    border     the outer border's thickness, if not that of the other rules
    breaks     the share of walls that have a gap
    dashes     the length of each dash and gap in pixels, if the rules are dashed
    wobble     how far rules wander, in pixels, as when drawn by hand
    stray      how far writing strays from the middle, in cell heights; at 0.3 it crosses rules
    """
    rng = np.random.default_rng(seed)
    if not isinstance(texts, list):
        text_of = texts or (lambda row, column: "")
        texts = [[text_of(row, column) for column in range(columns)] for row in range(rows)]
    texts = [list(row) for row in texts]
    for top, left, bottom, right in merged:
        for row, column in list(np.ndindex(bottom - top, right - left))[1:]:
            texts[top + row][left + column] = ""
    margin = 70
    widths = cell[0] * (1 + uneven * rng.uniform(-0.3, 1, columns))
    x, y = margin + np.append(0, widths.cumsum()), margin + cell[1] * np.arange(rows + 1.0)
    corners = np.stack(np.meshgrid(x, y), axis=-1)
    corners += wobble * rng.uniform(-1, 1, corners.shape)
    size = int(y[-1] + margin), int(x[-1] + margin)
    rules, writing = np.zeros((2, *size), np.uint8)
    for start, stop, outer in _walls(corners, merged, style):
        pieces = [(0, 1)]
        if rng.random() < breaks:
            gap = rng.uniform(0, 0.7)
            pieces = [(0, gap), (gap + rng.uniform(0.1, 0.3), 1)]
        if dashes:
            count = round(np.linalg.norm(stop - start) / dashes / 2)
            pieces = np.arange(2 * count).reshape(-1, 2) / (2 * count)
        for piece in pieces:
            points = start + np.outer(piece, stop - start)
            _stroke(rules, points, (outer and border) or thickness)
    spans = {(top, left): (bottom, right) for top, left, bottom, right in merged}
    for row, column in np.ndindex(rows, columns):
        if texts[row][column]:
            far = spans.get((row, column), (row + 1, column + 1))
            centre = (corners[row, column] + corners[far]) / 2
            centre += stray * cell[1] * rng.uniform(-1, 1, 2)
            write(writing, texts[row][column], centre, (0.8 * widths[column], 0.6 * cell[1]), rng)
    paper = (1 - darkness * rules / 255) * (1 - 0.8 * writing / 255)
    grey, corners = photograph(paper, corners, rng, **camera)
    return Table(grey, corners, texts, list(merged))


def _walls(corners, merged, style):
    """Each wall's two ends, and whether it is part of the outer border."""
    rows, columns = np.subtract(corners.shape[:2], 1)
    if style == "boxes":
        for row, column in np.ndindex(rows, columns):
            box = corners[[row, row, row + 1, row + 1], [column, column + 1, column + 1, column]]
            box = box + 0.1 * (box.mean(axis=0) - box) * (2, 0)
            yield from ((box[side - 1], box[side], False) for side in range(4))
        return
    for row, column in np.ndindex(rows + 1, columns):
        outer = row in (0, rows)
        hidden = any(t < row < b and left <= column < r for t, left, b, r in merged)
        hidden |= style == "columns only" and 1 < row < rows
        if not (hidden or (outer and style == "open") or (row == 0 and style == "comb")):
            yield corners[row, column], corners[row, column + 1], outer
    for row, column in np.ndindex(rows, columns + 1):
        outer = column in (0, columns)
        hidden = any(t <= row < b and left < column < r for t, left, b, r in merged)
        hidden |= style == "rows only" and not outer
        top, bottom = corners[row : row + 2, column]
        if not (hidden or (outer and style.startswith("open"))):
            yield (top + 0.6 * (bottom - top) if style == "comb" else top), bottom, outer


def _stroke(ink, points, thickness):
    fixed = np.int32(np.rint(np.asarray(points) * 2**SHIFT))
    cv2.polylines(ink, [fixed], False, 255, thickness, cv2.LINE_AA, SHIFT)


def write(ink, text, centre, room, rng):
    """Handwrite a number around `centre`, as large as fits `room`, a width and a height."""
    strokes = number_strokes(text, rng)
    points = np.concatenate(strokes)
    height = min(room[1], room[0] / max(np.ptp(points[:, 0]), 0.1))
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    for stroke in strokes:
        _stroke(ink, (stroke - middle) * height + centre, max(1, round(height / 16)))


def photograph(
    paper,
    points,
    rng,
    tilt=0.0,
    perspective=0.0,
    curl=0.0,
    shadow=0.0,
    moire=0.0,
    blur=0.6,
    noise=2,
):
    """A grey picture of `paper` (0 black to 1 white), and where its `points` come to lie.

    `tilt` is in degrees; `perspective` and `curl` are shares of the paper's size; `shadow` and
    `moire` are shares of the light.
    """
    height, width = paper.shape
    paper, points = np.float32(paper), np.array(points, float)
    x, y = np.meshgrid(np.arange(width, dtype="f"), np.arange(height, dtype="f"))
    if curl:
        phase, depth = rng.uniform(0, 7), min(curl * width, 45)
        paper = cv2.remap(
            paper, x, y - np.float32(depth * np.sin(3 * x / width + phase)), 1, borderValue=1
        )
        points[..., 1] += depth * np.sin(3 * points[..., 0] / width + phase)
    sheet = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    seen = sheet + perspective * min(width, height) * rng.uniform(-1, 1, (4, 2))
    seen = seen @ cv2.getRotationMatrix2D((0, 0), tilt, 1)[:, :2]
    seen -= seen.min(axis=0)
    matrix = cv2.getPerspectiveTransform(sheet, np.float32(seen))
    width, height = np.ceil(seen.max(axis=0)).astype(int)
    light = 235 * cv2.warpPerspective(paper, matrix, (width, height), borderValue=0.6)
    points = cv2.perspectiveTransform(points.reshape(1, -1, 2), matrix).reshape(points.shape)
    y, x = np.ogrid[:height, :width]
    angle = rng.uniform(0, 7)
    across = np.float32((x - width / 2) * np.cos(angle) + (y - height / 2) * np.sin(angle))
    light *= 1 - shadow * (1 + np.tanh(across / 12)) / 2
    if moire:
        light *= 1 - moire * np.float32(1 + np.sin(0.8 * x + 2e-4 * (y - height / 2) ** 2)) / 2
    light = cv2.GaussianBlur(light, (0, 0), blur)
    light += noise * rng.standard_normal(light.shape, np.float32)
    return np.uint8(light.clip(0, 255)), points


def writing_everywhere(grey):
    """Boxes of no size all over a picture, so that `find_grids` passes over none of it."""
    points = np.mgrid[: grey.shape[1] : 25, : grey.shape[0] : 25].reshape(2, -1).T
    return np.tile(points, 2)


def random_table(seed):
    """A filled table of any shape, with a random share of every hardship."""
    rng = np.random.default_rng([seed, 1])
    rows, columns = int(rng.integers(2, 26)), int(rng.integers(2, 13))
    height = int(rng.integers(28, 64))
    merged = []
    if rows >= 4 and columns >= 4 and rng.random() < 0.4:
        merged = [(0, 0, 2, 1), (0, 1, 1, int(rng.integers(3, columns + 1)))]
    styles = ["ruled", "ruled", "ruled", "open sides", "open"]
    return draw_table(
        rows,
        columns,
        seed,
        texts=lambda row, column: str(rng.integers(120)) if rng.random() < 0.8 else "",
        cell=(height * rng.uniform(1.4, 2.4), height),
        uneven=rng.choice([0, 0.8]),
        merged=merged,
        style=rng.choice(styles) if min(rows, columns) >= 4 and not merged else "ruled",
        thickness=int(rng.integers(1, 4)),
        border=rng.choice([0, 0, 5]),
        darkness=rng.uniform(0.15, 0.9),
        breaks=rng.choice([0, 0.25]),
        wobble=rng.choice([0, 0, 1.0]),
        stray=rng.choice([0.05, 0.3]),
        tilt=rng.uniform(-25, 25) * rng.choice([0.1, 1]),
        perspective=rng.uniform(0, 0.08),
        curl=rng.uniform(0, 0.015),
        shadow=rng.uniform(0, 0.55),
        moire=rng.choice([0, 0, 0, 0.06]),
        blur=rng.uniform(0.5, 1.3),
        noise=rng.uniform(1, 4),
    )


def ruled_paper(kind, seed=0, size=(900, 1200), pitch=30):
    """A notebook's page with some numbers on it, 0 black to 1 white: "lined" or "squared"."""
    rng = np.random.default_rng(seed)
    ruling, writing = np.zeros((2, size[1], size[0]), np.uint8)
    for y in np.arange(rng.uniform(0, pitch), size[1], pitch):
        _stroke(ruling, [(0, y), (size[0], y)], 1)
    margins = [90, size[0] - 70][: 1 + seed % 2]
    for x in np.arange(rng.uniform(0, pitch), size[0], pitch) if kind == "squared" else margins:
        _stroke(ruling, [(x, 0), (x, size[1])], 1)
    for _ in range(6):
        centre = rng.uniform(0.1, 0.9, 2) * (size[0], size[1] / 4)
        write(writing, str(rng.integers(10**5)), centre, (200, 1.1 * pitch), rng)
    return (1 - 0.25 * ruling / 255) * (1 - 0.8 * writing / 255)


def printed_page(seed=0, size=(900, 1200), letter=16):
    """A page full of print, 0 black to 1 white."""
    rng = np.random.default_rng(seed)
    page = Image.new("L", size, 255)
    font, draw = ImageFont.load_default(letter), ImageDraw.Draw(page)
    letters = list("eeettaaoinnshrdlumwfgypbETHILB0114     ")
    for y in np.arange(30, size[1] - 40, 1.25 * letter):
        draw.text((30, y), "".join(rng.choice(letters, 2 * size[0] // letter)), 20, font)
    return np.asarray(page) / 255
