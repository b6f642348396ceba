"""The image distortion model: a distance that forgives small local shifts."""

import numpy as np

from digitpad.arrays import SIDE, Array, Packed
from digitpad.bitmap.bits import unpack
from digitpad.jit import kernel, parallel_map

REACH = 2
_BORDER = REACH + 2  # the shift, the patch and the gradient each look one way further out
_ROW = SIDE + 2 * _BORDER


def deformation(queries: Packed, candidates: Packed) -> Array:
    """Shapes (n, 128) and (n, m, 128) to distances of shape (n, m).

        d² = sum over pixels i of min over shifts s within 2 pixels of |Q[i] - C[i + s]|²

    Q[i] and C[i] are the 3x3 patches of Sobel gradients round pixel i.
    """
    distances = np.empty(candidates.shape[:2])

    def measure(part: slice) -> None:
        for row in range(part.start, part.stop):
            bitmaps = unpack(np.vstack([queries[row], candidates[row]]))
            framed = np.pad(bitmaps, ((0, 0), (_BORDER, _BORDER + 1), (_BORDER, _BORDER)))
            distances[row] = _distort(framed.reshape(len(framed), -1).astype(np.int16))

    parallel_map(measure, len(queries), 4)
    return distances


# Images are flat here, so that every loop is one long run that the compiler can vectorise.
# A patch differs by at most 9 * 2 * 8², which fits int16.


@kernel
def _sobel(image: Array) -> Array:
    gradients = np.zeros((2, len(image)), np.int16)
    above, level, below = image, image[_ROW:], image[2 * _ROW :]
    across, down = gradients[0, _ROW + 1 :], gradients[1, _ROW + 1 :]
    for i in range(len(below) - 2):
        right = above[i + 2] + 2 * level[i + 2] + below[i + 2]
        across[i] = right - above[i] - 2 * level[i] - below[i]
        lower = below[i] + 2 * below[i + 1] + below[i + 2]
        down[i] = lower - above[i] - 2 * above[i + 1] - above[i + 2]
    return gradients


@kernel
def _distort(images: Array) -> Array:
    """The distance from the first image to each of the others."""
    corner = (_BORDER - 1) * (_ROW + 1)  # of the first pixel's patch
    query = _sobel(images[0])
    query_x, query_y = query[0, corner:], query[1, corner:]
    cost = np.empty((SIDE + 2) * _ROW + 2, np.int16)
    columns = np.empty(SIDE * _ROW + 2, np.int16)
    best = np.empty(SIDE * _ROW, np.int16)
    distances = np.empty(len(images) - 1)
    for n in range(len(distances)):
        other = _sobel(images[n + 1])
        best[:] = 32767
        for dy in range(-REACH, REACH + 1):
            for dx in range(-REACH, REACH + 1):
                start = corner + dy * _ROW + dx
                other_x, other_y = other[0, start:], other[1, start:]
                for i in range(len(cost)):
                    gap_x, gap_y = query_x[i] - other_x[i], query_y[i] - other_y[i]
                    cost[i] = gap_x * gap_x + gap_y * gap_y
                for i in range(len(columns)):
                    columns[i] = cost[i] + cost[i + _ROW] + cost[i + 2 * _ROW]
                for i in range(len(best)):
                    best[i] = min(best[i], np.int16(columns[i] + columns[i + 1] + columns[i + 2]))
        total = 0
        for y in range(SIDE):
            for x in range(SIDE):
                total += best[y * _ROW + x]
        distances[n] = np.sqrt(total)
    return distances
