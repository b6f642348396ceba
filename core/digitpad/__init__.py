"""Read handwritten digits by their nearest neighbours, and show those neighbours."""

from importlib import import_module
from typing import TYPE_CHECKING

from digitpad.errors import InputError

if TYPE_CHECKING:
    from digitpad.datasets.dataset import Dataset
    from digitpad.datasets.open import open_dataset
    from digitpad.numbers.reading import Reading
    from digitpad.prediction import Prediction
    from digitpad.recognition.recognizer import Recognizer
    from digitpad.search.knn import KNN

__all__ = ["KNN", "Dataset", "InputError", "Prediction", "Reading", "Recognizer", "open_dataset"]

# Imported on first use, so that `--help` is quick and the pad takes ink before numba has loaded.
_MODULES = {
    "KNN": "digitpad.search.knn",
    "Dataset": "digitpad.datasets.dataset",
    "Prediction": "digitpad.prediction",
    "Reading": "digitpad.numbers.reading",
    "Recognizer": "digitpad.recognition.recognizer",
    "open_dataset": "digitpad.datasets.open",
}


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'digitpad' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
