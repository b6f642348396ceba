"""Printed headings and names on a sheet, which would otherwise be doubts on every page."""

from collections.abc import Collection, Sequence

import numpy as np

from digitpad.finder.segment import Segment

_PRINTED = 0.1  # handwritten digits stay below half of this
_SMALL = 0.75  # of the page's usual digit
_CLEAR = 2.0  # digit heights


def without_headings(segments: Sequence[Segment], legible: Collection[Segment]) -> list[Segment]:
    """Drop what may be print, is smaller than the page's digits, and has no legible digit near."""
    if not legible:
        return list(segments)
    centres = np.array([each.centre for each in legible])
    small = _SMALL * np.median([each.size for each in legible])

    def is_heading(segment: Segment) -> bool:
        if segment.evidence.printed < _PRINTED or segment.size > small:
            return False
        return bool(np.linalg.norm(centres - segment.centre, axis=1).min() > _CLEAR * segment.size)

    return [each for each in segments if not is_heading(each)]
