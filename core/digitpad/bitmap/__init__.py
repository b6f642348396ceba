"""Step 2: ink becomes the 32x32 bitmap, which is all that the engine knows."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
