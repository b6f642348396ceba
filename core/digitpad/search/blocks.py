"""Large arrays, a run of rows at a time."""

from digitpad.arrays import Array

_BLOCK_VALUES = 1 << 18


def blocks(matrix: Array, values: int = _BLOCK_VALUES) -> list[slice]:
    """Runs of rows that are small enough for their temporary copies to stay in the cache."""
    size = max(values // matrix.shape[1], 1)
    return [slice(start, start + size) for start in range(0, len(matrix), size)]
