"""Seeded pictures of given strokes, one function for each kind that people bring.

Each takes the strokes, which may be none, and a random generator, and returns a Pillow image.
"""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from support.handwriting import coverage

PENS = [(20, 20, 25), (25, 40, 130), (50, 70, 170), (170, 30, 35), (20, 100, 60), (105, 105, 110)]
PHOTO = (640, 480)


def cover(strokes, size, height, pen, centre=None):
    """Like `coverage`, but shrunk if need be so that a long number fits."""
    if not strokes:
        return np.zeros(size[::-1], np.float32)
    extent = np.maximum(np.ptp(np.concatenate(strokes), axis=0), 1)
    fit = min(1, 0.6 * size[0] / (extent[0] * height), 1 / extent[1]) if extent[0] > 1.2 else 1
    return coverage(strokes, size, height * fit, max(pen * fit, min(pen, 2)), centre)


def paint(ground, colour, alpha):
    return ground + (np.float32(colour) - ground) * alpha[..., None]


def picture(pixels):
    return Image.fromarray(np.uint8(np.clip(pixels, 0, 255).round()))


def on_white(alpha):
    return picture(255 - 255 * alpha)


def jpeg(image, quality):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=int(quality))
    return Image.open(file)


def pick(options, rng):
    return options[rng.integers(len(options))]


def axes(size, degrees):
    """Each pixel's place along and across a turned axis, from the picture's centre."""
    y, x = np.indices(size[::-1], np.float32) - np.float32(size[::-1])[:, None, None] / 2
    cos, sin = np.float32([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    return x * cos + y * sin, y * cos - x * sin


def mottle(size, cells, rng):
    coarse = Image.fromarray(rng.standard_normal(cells[::-1], np.float32))
    return np.asarray(coarse.resize(size, Image.Resampling.BICUBIC))


def paper(rng):
    return np.zeros((*PHOTO[::-1], 3), np.float32) + np.float32(
        rng.uniform(205, 245) - rng.uniform(0, 1) * np.array([0, 5, 22])
    )


def written(ground, strokes, rng, tallest=280):
    height = rng.uniform(90, tallest)
    centre = np.divide(PHOTO, 2) + rng.uniform(-30, 30, 2)
    alpha = cover(strokes, PHOTO, height, rng.uniform(2.5, 3 + 0.05 * height), centre)
    return paint(ground, pick(PENS, rng), alpha)


def photographed(pixels, rng):
    """Uneven light, a soft lens, grain and compression."""
    along, across = axes(PHOTO, rng.uniform(0, 360))
    light = 1 - rng.uniform(0, 0.5) * (0.5 + along / 800)
    light *= 1 - rng.uniform(0, 0.25) * (along**2 + across**2) / 400**2
    lens = picture(pixels * light[..., None]).filter(ImageFilter.GaussianBlur(rng.uniform(0, 1)))
    noise = rng.uniform(1, 7) * rng.standard_normal((*PHOTO[::-1], 1), np.float32)
    return jpeg(picture(np.asarray(lens) + noise), rng.uniform(65, 95))


def clean(strokes, rng):
    return on_white(cover(strokes, (300, 300), 200, 12))


def colours(strokes, rng):
    ground, ink = rng.uniform(0, 255, (2, 3))
    while np.abs(ground - ink).max() < 70:
        ink = rng.uniform(0, 255, 3)
    alpha = cover(strokes, (300, 300), rng.uniform(100, 260), rng.uniform(4, 20))
    return picture(paint(np.float32(ground), ink, alpha))


def transparent(strokes, rng):
    alpha = cover(strokes, (300, 300), rng.uniform(100, 260), rng.uniform(3, 24))
    image = Image.new("RGB", (300, 300), pick([*PENS, (255, 255, 255), (255, 240, 90)], rng))
    image.putalpha(picture(255 * alpha))
    return image


def faint_pencil(strokes, rng):
    size, tone = (400, 400), rng.uniform(170, 245)
    alpha = cover(strokes, size, rng.uniform(120, 300), rng.uniform(3, 7))
    pressure = np.clip(1 + 0.15 * mottle(size, (6, 6), rng) + 0.2 * mottle(size, size, rng), 0, 2)
    noise = rng.uniform(0, 4) * rng.standard_normal(size)
    return picture(tone - rng.uniform(25, 60) * alpha * pressure + noise)


def hairline(strokes, rng):
    side = int(rng.uniform(400, 1200))
    return on_white(cover(strokes, (side, side), side * rng.uniform(0.5, 0.9), rng.uniform(1, 2)))


def fat_marker(strokes, rng):
    alpha = cover(strokes, (300, 300), 200, rng.uniform(26, 42))
    return on_white(alpha if rng.integers(2) else 1 - alpha)


def tight_crop(strokes, rng):
    height = rng.uniform(30, 220)
    alpha = cover(strokes, (300, 300), height, max(1.5, height * rng.uniform(0.02, 0.2)))
    box = picture(255 * (alpha > 0.5)).getbbox()
    return on_white(alpha if rng.integers(2) else 1 - alpha).crop(box)


def enlarged(strokes, rng):
    """A thumbnail blown up, so that its strokes are fat and soft."""
    side = int(rng.uniform(18, 30))
    alpha = cover(
        strokes, (side, side), side * rng.uniform(0.7, 0.9), side * rng.uniform(0.08, 0.13)
    )
    thumbnail = on_white(alpha if rng.integers(2) else 1 - alpha)
    return thumbnail.resize((int(rng.uniform(50, 400)),) * 2, Image.Resampling(rng.integers(4)))


def small_on_a_page(strokes, rng):
    page, height = Image.new("L", (1654, 2339), 255), rng.uniform(24, 70)
    page.paste(
        on_white(cover(strokes, (120, 120), height, max(2, height * 0.06))),
        (int(rng.uniform(0, 1534)), int(rng.uniform(0, 2219))),
    )
    return page


def uneven_light(strokes, rng):
    return photographed(written(paper(rng), strokes, rng), rng)


def shadow(strokes, rng):
    along, across = axes(PHOTO, rng.uniform(0, 360))
    # The edge of a body, the corner of a phone, or an arm.
    inside = pick(
        [along, np.minimum(along, across), np.minimum(along + 60, 90 - np.abs(across))], rng
    )
    shade = np.clip((inside - rng.uniform(-60, 60) * (inside is along)) / rng.uniform(6, 80), 0, 1)
    pixels = written(paper(rng), strokes, rng) * (1 - rng.uniform(0.2, 0.55) * shade)[..., None]
    return photographed(pixels, rng)


def marker_photo(strokes, rng):
    height = rng.uniform(150, 380)
    alpha = cover(strokes, PHOTO, height, height * rng.uniform(0.08, 0.17))
    return photographed(paint(paper(rng), pick(PENS[:5], rng), alpha), rng)


def cropped_photo(strokes, rng):
    height = rng.uniform(24, 300)
    alpha = cover(strokes, PHOTO, height, max(2, height * rng.uniform(0.03, 0.18)))
    left, top, right, bottom = picture(255 * (alpha > 0.5)).getbbox()
    margin = int(0.15 * height * rng.random() * rng.integers(2))
    photo = photographed(paint(paper(rng), pick(PENS, rng), alpha), rng)
    return photo.crop((left - margin, top - margin, right + margin, bottom + margin))


def chalkboard(strokes, rng):
    board = np.float32(pick([(40, 70, 55), (35, 35, 38), (40, 60, 110)], rng))
    alpha = cover(strokes, PHOTO, rng.uniform(120, 320), rng.uniform(4, 16))
    board = board + 3 * mottle(PHOTO, (8, 6), rng)[..., None]
    return photographed(paint(board, (230, 230, 220), alpha), rng)


def ruled(ground, rng, degrees, squared=False):
    along, across = axes(PHOTO, degrees)
    across = across * (1 + rng.uniform(-1e-4, 1e-4) * along) + rng.uniform(0, 2e-5) * along**2
    spacing, width = rng.uniform(32, 110), rng.uniform(1, 2.5)
    colour = pick([(150, 175, 215), (175, 175, 180), (110, 130, 180), (90, 90, 95)], rng)
    for place in (across, along)[: 1 + squared]:
        away = np.abs((place + rng.uniform(0, spacing)) % spacing - spacing / 2)
        ground = paint(ground, colour, np.clip(width / 2 + 0.5 - away, 0, 1))
    if not squared and rng.integers(2):
        ground = paint(ground, (215, 110, 120), np.clip(1.5 - np.abs(along + 210), 0, 1))
    return ground


def ruled_paper(strokes, rng):
    ground = ruled(paper(rng), rng, rng.uniform(-8, 8) * rng.integers(2))
    return photographed(written(ground, strokes, rng), rng)


def squared_paper(strokes, rng):
    ground = ruled(paper(rng), rng, rng.uniform(-8, 8) * rng.integers(2), squared=True)
    return photographed(written(ground, strokes, rng), rng)


def dotted_paper(strokes, rng):
    along, across = axes(PHOTO, rng.uniform(-8, 8))
    spacing = rng.uniform(25, 60)
    away = np.hypot(along % spacing - spacing / 2, across % spacing - spacing / 2)
    ground = paint(paper(rng), (140, 140, 150), np.clip(2.2 - away, 0, 1))
    return photographed(written(ground, strokes, rng), rng)


def table_in_view(strokes, rng):
    degrees = rng.uniform(-12, 12)
    along, across = axes(PHOTO, degrees)
    limits = np.where(rng.random(4) < 0.6, rng.uniform(0.72, 0.95, 4), 2) * [320, 320, 240, 240]
    inside = np.minimum.reduce(np.float32(limits)[:, None, None] - [along, -along, across, -across])
    tone = pick([(120, 80, 45), (45, 40, 38), (190, 150, 100), (130, 130, 135), (250,) * 3], rng)
    pattern = mottle(PHOTO, pick([(5, 120), (140, 4), (160, 120)], rng), rng)
    table = np.float32(tone) * (1 + pick([0, 0.06, 0.15], rng) * pattern)[..., None]
    sheet = ruled(paper(rng), rng, degrees) if rng.random() < 0.3 else paper(rng)
    sheet = written(sheet, strokes, rng, tallest=230)
    return photographed(paint(table, sheet, np.clip(inside, 0, 1)), rng)


def screenshot(strokes, rng):
    ground, ink = pick([(255, 0), (255, 0), (240, 30), (30, 235)], rng)
    alpha = cover(strokes, (360, 320), rng.uniform(110, 230), rng.uniform(4, 18))
    image = picture(ground + (ink - ground) * alpha)
    draw, inset = ImageDraw.Draw(image), int(rng.uniform(0, 22) * rng.integers(2))
    tone = pick([ink, 90, 160], rng)
    corners = np.array([inset, inset, 359 - inset, 319 - inset])
    # The crop often misses a side or two of the frame.
    corners += (rng.random(4) < 0.2) * np.array([-60, -60, 60, 60])
    draw.rounded_rectangle(corners.tolist(), pick([0, 0, 14], rng), None, tone, rng.integers(1, 8))
    if rng.random() < 0.3:
        draw.rectangle((0, 0, 360, 24), pick([60, 200], rng))
        draw.text((12, 6), "Untitled - Paint", 128)
    return image


def form_box(strokes, rng):
    size, height = (320, 320), rng.uniform(80, 150)
    half = height * rng.uniform(0.6, 0.8) * np.array([rng.uniform(0.8, 1), 1])
    along, across = axes(size, rng.uniform(-3, 3))
    away = np.abs(np.maximum(np.abs(along) - half[0], np.abs(across) - half[1]))
    ground = paint(np.float32([248] * 3), pick(PENS, rng), np.clip(rng.uniform(1, 2) - away, 0, 1))
    # Off centre, so that some digits touch or cross the box.
    centre = 160 + rng.uniform(-0.22, 0.22, 2) * height
    alpha = cover(strokes, size, height, rng.uniform(3, 8), centre)
    pixels = paint(ground, pick(PENS[:3], rng), alpha)
    return jpeg(picture(pixels + 2 * rng.standard_normal((*size, 1))), 85)


def stray_marks(strokes, rng):
    image = on_white(cover(strokes, (320, 320), rng.uniform(110, 200), rng.uniform(4, 14)))
    draw = ImageDraw.Draw(image)
    for _ in range(rng.integers(1, 4)):
        start = rng.uniform(0, 320)
        ends = np.array([[start, -3], [start + rng.uniform(-90, 90), rng.uniform(3, 28)]])
        ends = ends[:, :: pick([1, -1], rng)]
        draw.line((ends if rng.integers(2) else 320 - ends).ravel().tolist(), 0, rng.integers(2, 9))
    for _ in range(rng.integers(0, 8)):
        draw.circle(rng.uniform(0, 320, 2).tolist(), rng.uniform(0.5, 1.5), 40)
    return image


SCENES = {
    scene.__name__: scene
    for scene in (
        colours,
        transparent,
        faint_pencil,
        hairline,
        fat_marker,
        tight_crop,
        enlarged,
        small_on_a_page,
        uneven_light,
        shadow,
        marker_photo,
        cropped_photo,
        chalkboard,
        ruled_paper,
        squared_paper,
        dotted_paper,
        table_in_view,
        screenshot,
        form_box,
        stray_marks,
    )
}
BLANK_SCENES = (
    "uneven_light",
    "shadow",
    "chalkboard",
    "ruled_paper",
    "squared_paper",
    "dotted_paper",
    "table_in_view",
)
