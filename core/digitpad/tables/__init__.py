"""The geometry of tables: ruled grids in a picture, and columns among numbers without rules."""

from digitpad.tables.columns import align_columns
from digitpad.tables.detection import find_grids
from digitpad.tables.grid import Grid
from digitpad.tables.subdivision import subdivide

__all__ = ["Grid", "align_columns", "find_grids", "subdivide"]
