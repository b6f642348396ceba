"""The geometry of tables: ruled grids in a picture, and columns among numbers without rules."""

from digitpad.tables.columns import Alignment, align_columns
from digitpad.tables.detection import find_grids
from digitpad.tables.grid import Grid

__all__ = ["Alignment", "Grid", "align_columns", "find_grids"]
