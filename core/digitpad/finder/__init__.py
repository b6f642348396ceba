"""Step 1: a segmentation network finds each mark on a picture, and gives it its own ink."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
