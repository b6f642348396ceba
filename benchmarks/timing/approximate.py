"""Approximate search beside faiss, each side given the fewest cells that reach a recall."""

from functools import partial
from itertools import count

import faiss
import numpy as np

from digitpad.search.index import Index
from timing.handwriting import K, vectors
from timing.harness import alternate, duration, table

_RECALLS = (0.9, 0.99, 0.999)


def against_faiss(options):
    exemplars, queries = (part.astype(np.float32) for part in vectors(options.data, "learned"))
    index = Index(exemplars, "euclidean")
    width = exemplars.shape[1]
    inverted = faiss.IndexIVFFlat(faiss.IndexFlatL2(width), width, index.cell_count)
    inverted.train(exemplars)
    inverted.add(exemplars)
    kth = index.search(queries, K)[0][:, -1:]

    def ours(probes):
        return index.search(queries, K, probes)[0]

    def theirs(probes):
        inverted.nprobe = probes
        return np.sqrt(inverted.search(queries, K)[0])

    def recall(distances):
        return (distances <= kth * (1 + 1e-6)).mean()

    def row(wanted):
        searches = ours, theirs
        probes = [next(n for n in count(1) if recall(search(n)) >= wanted) for search in searches]
        seconds, found = alternate(list(map(partial, searches, probes)), options.repeats)
        sides = [
            f"{duration(taken / len(queries))} ({recall(distances):.2%}, {cells} cells)"
            for taken, distances, cells in zip(seconds, found, probes, strict=True)
        ]
        return [f"{wanted:.1%}", *sides, f"{seconds[1] / seconds[0]:.1f}x"]

    title = f"Approximate search on `learned`, {index.cell_count} cells, time a query in a batch"
    header = ["recall of at least", "digitpad", "faiss `IndexIVFFlat`", "ratio"]
    table(title, header, map(row, _RECALLS))
