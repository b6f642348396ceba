"""Free the bytecode written so far from file times, which installers do not keep (PEP 552)."""

import py_compile
import sys
from importlib.util import source_from_cache
from pathlib import Path

for cached in list(Path(sys.prefix).rglob("__pycache__/*.pyc")):
    source = Path(source_from_cache(str(cached)))
    py_compile.compile(
        str(source),
        dfile=str(source.relative_to(sys.prefix)),
        doraise=True,
        invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
    )
