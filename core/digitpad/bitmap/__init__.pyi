from .bits import differences as differences
from .bits import overlay as overlay
from .bits import unpack as unpack
