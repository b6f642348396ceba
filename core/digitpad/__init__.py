"""Read handwritten digits by their nearest neighbours, and show those neighbours."""

from importlib import import_module
from typing import TYPE_CHECKING

from digitpad.errors import InputError

if TYPE_CHECKING:
    from digitpad.recognition.recognizer import Recognizer
    from digitpad.search.knn import KNN

__all__ = ["KNN", "InputError", "Recognizer"]

# Imported on first use, so that the window can take ink before numba has loaded.
_MODULES = {"KNN": "digitpad.search.knn", "Recognizer": "digitpad.recognition.recognizer"}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'digitpad' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
