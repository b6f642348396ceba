"""Descriptions of figures. The window, a notebook and an exported file all draw the same one."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
