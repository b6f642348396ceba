from .page import expected as expected
from .reading import Mark as Mark
from .reading import Number as Number
