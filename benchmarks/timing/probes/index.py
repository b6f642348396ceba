"""Prepare an index on a folder's exemplars and search it. Prints the seconds that each took."""

import json
import sys
from pathlib import Path

import numpy as np

from digitpad.search.index import Index
from timing.harness import alternate

K = 5
LONE_QUERIES = 100

folder, distance = Path(sys.argv[1]), sys.argv[2]
exemplars, queries = (np.load(folder / f"{name}.npy") for name in ("exemplars", "queries"))
index = Index(exemplars, distance, packed=distance == "hamming")
scanned = index.search(queries[:4], K)


def one_by_one():
    return [index.search(query[None], K) for query in queries[:LONE_QUERIES]]


(prepare,), _ = alternate([index.prepare], 1)
np.testing.assert_array_equal(index.search(queries[:4], K), scanned)
(lone, batch), _ = alternate([one_by_one, lambda: index.search(queries, K)], 3)
print(json.dumps({"prepare": prepare, "lone": lone / LONE_QUERIES, "batch": batch}))
