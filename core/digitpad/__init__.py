"""Read handwritten digits by their nearest neighbours, and show those neighbours.

A package's public names are those in its `__init__.pyi`. Each is imported on first use (Scientific
Python's SPEC 1), so that `--help` is quick and the pad takes ink before numba has loaded.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
