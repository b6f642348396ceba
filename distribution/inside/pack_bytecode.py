"""Move the pinned bytecode into the one file that shipped/packed_bytecode.py imports from."""

import marshal
import sys
from importlib.util import source_from_cache
from pathlib import Path
from sysconfig import get_path

from packed_bytecode import IMPORTED_FIRST, PACK

# OpenCV imports its own name a second time, and must then find its compiled module.
KEPT_APART = {*IMPORTED_FIRST, "cv2"}

site_packages, library = Path(get_path("purelib")), Path(get_path("stdlib"))

index: dict[str, tuple[str, int, int]] = {}
content = bytearray()
for cached in sorted(library.rglob("__pycache__/*.pyc")):
    source = Path(source_from_cache(str(cached)))
    root = site_packages if source.is_relative_to(site_packages) else library
    name = ".".join(source.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
    if name in KEPT_APART:
        continue
    bytecode = cached.read_bytes()
    index[name] = str(source.relative_to(sys.prefix)), len(content), len(bytecode)
    content += bytecode
    cached.unlink()
Path(PACK).write_bytes(marshal.dumps(index) + content)
