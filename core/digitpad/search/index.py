"""Exemplars made ready for nearest-neighbour search under one distance."""

import math
from numbers import Real

import numpy as np

from digitpad.arrays import Array
from digitpad.errors import InputError
from digitpad.jit import CORES, in_parts
from digitpad.search.cells import assign_cells
from digitpad.search.distances import (
    BYTE_RUN,
    CHEBYSHEV,
    COSINE,
    DISTANCES,
    EUCLIDEAN,
    MANHATTAN,
    MAX_P_ON_BYTES,
    MINKOWSKI,
)
from digitpad.search.forms import Form, Forms, as_matrix, frozen
from digitpad.search.panels import MAX_WIDTH
from digitpad.search.planes import Planes
from digitpad.search.pruning import Cells, unit_vectors
from digitpad.search.scan import Screen, scan
from digitpad.search.shortlist import empty_shortlists

_POWERS = {MANHATTAN: 1.0, EUCLIDEAN: 2.0, CHEBYSHEV: math.inf}
_QUERIES_A_PART = 256
_ROWS_WORTH_A_LAYOUT = 2048
_QUERIES_WORTH_A_LAYOUT = 256
_FLOATS_WORTH_A_SCREEN = 32
_BYTES_WORTH_A_SCREEN = 512
_SMALLEST_BATCH = 96  # reading the pad asks for fewer at a time, and so waits for no layout


def check_count(value: object, name: str) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or int(value) < 1:
        raise InputError(f"{name} must be a whole number of at least 1, not {value!r}")
    return int(value)


def check_distance(distance: object, p: object) -> tuple[int, float]:
    """The kind of distance to run and its power. Minkowski with p of 1, 2 or inf has a name."""
    if not isinstance(distance, str) or distance not in DISTANCES:
        raise InputError(f"unknown distance {distance!r}; choose from {', '.join(DISTANCES)}")
    if not isinstance(p, Real) or not float(p) >= 1:
        raise InputError(f"p must be a number of at least 1, not {p!r}")
    kind = DISTANCES.index(distance)
    if kind == MINKOWSKI:
        return next((named for named in _POWERS if _POWERS[named] == p), kind), float(p)
    return kind, _POWERS.get(kind, 1.0)


class Index:
    """Finds the nearest rows of `vectors`, ordered by distance, then values, then label.

    `vectors` is (n, d), or with `packed` holds bits as `numpy.packbits` gives them, as must the
    queries then. It is not copied and must not change. `labels` are integer codes, one a row, and
    `cells` may bring a ready result of `assign_cells`.

    A new index scans. `prepare`, or the arrival of a large batch, builds a faster layout that gives
    the same results. All methods may be called from several threads.
    """

    def __init__(
        self,
        vectors: object,
        distance: str,
        p: float = 2.0,
        labels: Array | None = None,
        cells: Array | None = None,
        packed: bool = False,
    ) -> None:
        self._kind, self._p = check_distance(distance, p)
        self._vectors = frozen(as_matrix(vectors, "the exemplars"))
        if len(self) == 0:
            raise InputError("there are no exemplars to search")
        for name, values in (("labels", labels), ("cells", cells)):
            if values is not None and np.shape(values) != (len(self),):
                shape = np.shape(values)
                raise InputError(f"there are {len(self)} exemplars but {name} of shape {shape}")
        codes = np.zeros(len(self), np.int64) if labels is None else np.asarray(labels, np.int64)
        self._packed, self._assigned = packed, cells
        self._forms = Forms(self._vectors, self._kind, self._p, codes, packed)
        self._has_cells = (
            self._kind in (EUCLIDEAN, COSINE)
            and self._forms.bits is None
            and self._vectors.shape[1] <= MAX_WIDTH
        )
        self._planes: Planes | None = None
        self._cells: Cells | None = None
        self._screen: Screen | None = None
        self._asked_in_batches = 0

    def __len__(self) -> int:
        return len(self._vectors)

    @property
    def cell_count(self) -> int:
        """How many cells an approximate search chooses from."""
        return self._built_cells().count

    def prepare(self) -> None:
        """Build the faster layout now, if this distance and this many exemplars have one."""
        if len(self) < _ROWS_WORTH_A_LAYOUT:
            return
        if self._has_cells:
            self._built_cells()
        elif self._forms.bits is not None:
            self._planes = self._planes or Planes(self._forms.bits)
        elif width := self._screen_width():
            self._screen = self._screen or Screen(self._vectors, self._p, width)

    def search(self, queries: object, k: int, probes: int | None = None) -> tuple[Array, Array]:
        """The distances (float64) and rows (int64) of each query's k nearest, both (q, k).

        With `probes` the search is approximate: it stops after that many of the nearest cells, or
        as many more as it takes to find k exemplars.
        """
        k = check_count(k, "k")
        if k > len(self):
            raise InputError(f"k is {k}, but there are only {len(self)} exemplars")
        matrix = as_matrix(queries, "the queries")
        count, width = matrix.shape
        if width != self._vectors.shape[1]:
            raise InputError(
                f"the queries have {width} features, but the exemplars {self._vectors.shape[1]}"
            )
        if probes is not None:
            probes = check_count(probes, "probes")
            self._built_cells()
        if count >= _SMALLEST_BATCH:
            self._asked_in_batches += count
            if self._asked_in_batches >= _QUERIES_WORTH_A_LAYOUT:
                self.prepare()
        if count == 1:
            ((_, form, encoded),) = self._forms.encode(matrix)
            distances, rows = self._nearest(form, encoded, matrix, k, probes)
        else:
            distances, rows = self._search_in_parts(matrix, k, probes)
        if self._packed and self._kind in (EUCLIDEAN, MINKOWSKI):
            distances **= 1 / self._p
        return distances, rows

    def _search_in_parts(self, queries: Array, k: int, probes: int | None) -> tuple[Array, Array]:
        distances, rows = empty_shortlists(len(queries), k)

        def search_part(part: slice) -> None:
            for which, form, encoded in self._forms.encode(queries[part]):
                found = self._nearest(form, encoded, queries[part][which], k, probes)
                distances[part][which], rows[part][which] = found

        in_parts(search_part, len(queries), min(-(-len(queries) // CORES) or 1, _QUERIES_A_PART))
        return distances, rows

    def _nearest(
        self, form: Form, encoded: Array, queries: Array, k: int, probes: int | None
    ) -> tuple[Array, Array]:
        if self._cells is not None:
            return self._cells.search(form, encoded, self._in_space(queries), k, probes)
        if self._planes is not None and form.exemplars is self._forms.bits:
            return self._planes.search(form, encoded, k)
        return scan(form, encoded, k, self._screen.against(queries) if self._screen else None)

    def _screen_width(self) -> int:
        """How many features are worth screening by; 0 for none."""
        width = self._vectors.shape[1]
        if self._kind < MANHATTAN or (self._kind == MINKOWSKI and self._p > MAX_P_ON_BYTES):
            return 0
        if self._vectors.dtype.kind == "f":
            return width if width >= _FLOATS_WORTH_A_SCREEN else 0
        return width * 3 // 8 // BYTE_RUN * BYTE_RUN if width >= _BYTES_WORTH_A_SCREEN else 0

    def _in_space(self, vectors: Array) -> Array:
        """The points whose Euclidean distances rank them as this index's distance does."""
        return unit_vectors(vectors) if self._kind == COSINE else vectors

    def _built_cells(self) -> Cells:
        if not self._has_cells:
            raise InputError(
                "approximate search needs the Euclidean or cosine distance, "
                f"on at most {MAX_WIDTH} features that are not bits"
            )
        if self._cells is None:  # two threads at once would build the same thing twice, harmlessly
            points = self._in_space(self._vectors)
            assigned = assign_cells(points) if self._assigned is None else self._assigned
            self._cells = Cells(points, assigned)
        return self._cells
