from .page import expected as expected
from .reading import Mark as Mark
from .reading import Number as Number
from .region import checked_region as checked_region
