"""The large libraries, which load off the UI thread and one at a time.

Two threads that enter one library by different modules can deadlock, and Python breaks that by
failing one of the imports.
"""

import os
import threading
from importlib import import_module

Modules = tuple[str, ...]

ENGINE: Modules = ("digitpad.recognition.recognizer", "digitpad.numbers.reading")
PLOTS: Modules = ("pyqtgraph",)
LAB: Modules = (
    *ENGINE,
    *PLOTS,
    "digitpad.lab.projection",
    "digitpad.lab.encoding",
    "digitpad.lab.models",
    "digitpad.lab.playground.scene",
    "sklearn.cluster",
    "sklearn.datasets",
)

os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"  # whichever Qt the user's other programs prefer

_TURN = threading.Lock()
_loaded: set[str] = set()


def are_loaded(modules: Modules) -> bool:
    return _loaded.issuperset(modules)


def load(modules: Modules) -> None:
    for module in modules:
        if module not in _loaded:
            with _TURN:
                import_module(module)
            _loaded.add(module)
