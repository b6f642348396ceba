"""Slow imports, made on a worker thread so that the window stays responsive.

numba and SciPy take 0.4 s to import, and scikit-learn with pyqtgraph about a second more.
"""

import os
import threading
from functools import cache

os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"  # whichever Qt the user's other programs prefer

# Two threads that enter one package by different modules can deadlock, and one import then fails.
_IMPORT_LOCK = threading.Lock()


@cache
def import_engine() -> None:
    with _IMPORT_LOCK:
        from digitpad import Recognizer  # noqa: F401


@cache
def import_lab() -> None:
    with _IMPORT_LOCK:
        import pyqtgraph  # noqa: F401
        import sklearn.cluster
        import sklearn.datasets
        import sklearn.linear_model
        import sklearn.model_selection  # noqa: F401

        from digitpad.lab import Projection  # noqa: F401
        from digitpad.lab.playground import Scene, converging_distances  # noqa: F401
