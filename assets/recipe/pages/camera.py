"""From a sheet's patches to the grey picture that a scanner, a phone or a fax makes of it."""

import cv2
import numpy as np
from numpy.random import Generator

from digitpad.arrays import Array
from recipe.pages import paper
from recipe.pages.paper import Shape, smooth_noise
from recipe.pages.sheet import Layer, Patch


def photograph(
    patches: list[Patch], shape: Shape, ink: float, size: float, rng: Generator
) -> Array:
    """`ink` is the writing's darkness and `size` its height, which bound how bad things get."""
    layers = np.zeros((len(Layer), *shape), np.float32)
    for patch in patches:
        under = layers[patch.item.layer][patch.place]
        np.maximum(under, patch.pixels[1] * patch.item.darkness, out=under)
    writing = np.maximum(layers[Layer.HAND], layers[Layer.PRINT])
    if (darkest := writing[writing > 0.02]).size:  # a fine pen is paler than its ink
        ink = min(ink, float(np.quantile(darkest, 0.8)))
    chance = rng.random()
    if chance < 0.09:  # drawn on a screen
        light = 1 - layers.max(axis=0) / max(ink, 0.3)
        return _developed(1 - light if rng.random() < 0.35 else light)
    _wear(layers, size, rng)
    light = np.prod(1 - layers, axis=0)
    if chance < 0.18:
        return _developed(_one_bit(light, ink, size, rng))
    spread = float(np.clip(size * np.exp(rng.normal(-4.0, 0.55)), 0.3, 0.05 * size + 0.3))
    is_print = not layers[Layer.HAND].any()
    if ink > 0.5 and rng.random() < (0.4 if is_print else 0.06):  # out of focus
        spread = size * rng.uniform(0.06, 0.13 if is_print else 0.1)
    ink *= min(1.2 / (0.7 + spread), 1)
    if rng.random() < (0.45 if shape[1] > 2 * shape[0] else 0.2):
        light = light * paper.pattern(shape, ink, rng)
    if rng.random() < 0.25:
        light = light * paper.dirt(shape, ink, size, rng)
    if rng.random() < (0.4 if size < 13 else 0.08) + 0.3 * (not darkest.size):
        things, beyond = paper.desk(shape, writing > 0.02, rng)
        light += (things - light) * beyond
    light = cv2.GaussianBlur(
        light.astype(np.float32), (0, 0), spread, sigmaY=spread * rng.uniform(0.7, 1.3)
    )
    if rng.random() < 0.07:  # chalk, or a negative
        light = 1 + rng.uniform(0, 0.8) - light
        light /= light.max() + 0.3 * rng.random()
    light = light * paper.lighting(shape, rng)
    return _sensed(light * rng.uniform(0.35, 1.08) ** 0.7, ink, size, rng)


def _wear(layers: Array, size: float, rng: Generator) -> None:
    shape = layers.shape[1], layers.shape[2]
    if rng.random() < 0.3:  # pencil, or a ballpoint that skips
        grain = smooth_noise(shape, rng.uniform(1, 2.5), rng)
        layers[Layer.HAND] *= np.clip(1 + rng.uniform(0.05, 0.35) * grain, 0, 1.2)
    if rng.random() < 0.16:  # strokes that break
        gaps = smooth_noise(shape, size * rng.uniform(0.08, 0.2) + 1, rng) - rng.uniform(0.8, 1.6)
        layers[rng.integers(8) // 7] *= 1 - np.clip(gaps * 5, 0, rng.uniform(0.7, 1))
    if rng.random() < 0.25:
        gaps = smooth_noise(shape, rng.uniform(1.5, 14), rng) - rng.uniform(-0.3, 1.2)
        layers[Layer.RULES] *= 1 - np.clip(gaps * 2, 0, 1)
    if rng.random() < 0.07:  # ink that bleeds
        layers[Layer.HAND] += cv2.GaussianBlur(
            layers[Layer.HAND], (0, 0), size * 0.08
        ) * rng.uniform(0.3, 0.9)
    if layers[Layer.REVERSE].any():
        layers[Layer.REVERSE] = cv2.GaussianBlur(
            layers[Layer.REVERSE], (0, 0), size * rng.uniform(0.012, 0.06)
        )
    np.minimum(layers, 0.98, out=layers)


def _one_bit(light: Array, ink: float, size: float, rng: Generator) -> Array:
    """Thresholded or dithered, at this resolution or a finer one."""
    fine = float(rng.choice([1, 1.5, 2.2]))
    darkness = cv2.resize(
        1 - cv2.GaussianBlur(light, (0, 0), rng.uniform(0.3, 0.8)), None, fx=fine, fy=fine
    )
    shape = darkness.shape[0], darkness.shape[1]
    if rng.random() < 0.25:
        threshold = rng.random(shape, np.float32) * rng.uniform(0.8, 1.6) + rng.uniform(-0.05, 0.1)
    else:
        grain = smooth_noise(shape, rng.uniform(1, 2.2) * fine, rng)
        level = rng.uniform(0.22, 0.75)
        threshold = level * (1 + rng.uniform(0.05, 0.4) * grain)
    bits = (darkness < threshold * ink).astype(np.float32)
    return cv2.resize(bits, light.shape[::-1], interpolation=cv2.INTER_AREA)


def _sensed(light: Array, ink: float, size: float, rng: Generator) -> Array:
    """Noise, sharpening and JPEG, perhaps in a smaller picture that is then enlarged."""
    shape = light.shape
    scale = min(rng.uniform(11, 22) / size, 1) if rng.random() < 0.22 else 1.0
    small: Array = cv2.resize(
        light.astype(np.float32),
        None,
        fx=max(scale, 0.25),
        fy=max(scale, 0.25),
        interpolation=cv2.INTER_AREA,
    )
    noise = ink * float(small.mean() if small.mean() > 0.3 else 0.3) * np.exp(rng.uniform(-5, -2.3))
    small += rng.standard_normal(small.shape, np.float32) * float(noise)
    if rng.random() < 0.2:
        small += (small - cv2.GaussianBlur(small, (0, 0), rng.uniform(0.8, 2))) * rng.uniform(
            0.3, 1.5
        )
    grey = _developed(small)
    if rng.random() < 0.5:
        quality = int(rng.uniform(25 + 45 * (1 - ink), 95))
        _, encoded = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, quality])
        grey = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE))
    return cv2.resize(grey, shape[::-1], interpolation=cv2.INTER_CUBIC)


def _developed(light: Array) -> Array:
    grey: Array = np.clip(light * 255 + 0.5, 0, 255).astype(np.uint8)
    return grey
