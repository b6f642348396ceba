"""A quick look at whether ink holds one mark or several."""

import numpy as np

from digitpad.arrays import INK_EDGE, Ink


def holds_several(ink: Ink) -> bool:
    """Whether two marks of a digit's height stand side by side."""
    inked = ink >= INK_EDGE
    edges = np.flatnonzero(np.diff(inked.any(axis=0), prepend=False, append=False)).reshape(-1, 2)
    if len(edges) < 2:
        return False
    heights = sorted(int(inked[:, left:right].any(axis=1).sum()) for left, right in edges)
    return heights[-2] > 0.6 * heights[-1]
