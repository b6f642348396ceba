"""Experiments on nearest neighbours. Only this package and the estimator import scikit-learn."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
