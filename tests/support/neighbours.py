"""Nearest neighbours by their plain definition, for the engine to be checked against."""

import numpy as np
from scipy.spatial.distance import cdist


def plain_distances(queries, exemplars, distance, p=2.0):
    queries, exemplars = np.asarray(queries, float), np.asarray(exemplars, float)
    if distance == "hamming":
        return np.rint(cdist(queries, exemplars, "hamming") * queries.shape[1])
    if distance == "jaccard":
        return cdist(queries != 0, exemplars != 0, "jaccard")
    if distance == "cosine":
        return np.nan_to_num(cdist(queries, exemplars, "cosine"), nan=1.0)
    if distance == "minkowski":
        return cdist(queries, exemplars, "minkowski", p=p)
    return cdist(queries, exemplars, {"manhattan": "cityblock"}.get(distance, distance))


def plain_rows(queries, exemplars, labels, k, distance, p=2.0):
    """Rows by distance, then feature values, then label; for data whose ties are far apart."""
    by_values = np.lexsort([labels, *np.asarray(exemplars).T[::-1]])
    distances = plain_distances(queries, exemplars, distance, p).round(9)
    return by_values[np.argsort(distances[:, by_values], axis=1, kind="stable")[:, :k]]
