from .opened import to_drawing as to_drawing
from .writing import Writing as Writing
from .writing import find_writing as find_writing
from .writing import to_ink as to_ink
