"""Names for the arrays that pass from stage to stage."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]

type Ink = NDArray[np.uint8]
"""Shape (height, width), any size: 0 is paper, 255 is ink, and a line's edge lies at 128."""

type Bitmap = NDArray[np.bool_]
"""Shape (32, 32), or (n, 32, 32) for several; True for ink."""

type Packed = NDArray[np.uint8]
"""Shape (n, 128): bitmaps row by row, as `numpy.packbits` gives them."""

INK_EDGE = 128
SIDE = 32
