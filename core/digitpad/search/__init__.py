"""Step 4: the k nearest vectors, and their vote.

Start at `knn.py` (the classifier) and `neighbours.py` (what a search returns). `index.py` chooses
among the back ends `flat.py`, `bit_sliced.py` and `ivf.py`; the other modules serve those.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
