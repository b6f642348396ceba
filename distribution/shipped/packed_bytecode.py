"""Import from one file of bytecode, which inside/pack_bytecode.py writes.

A plain import makes five calls to the file system, and the first answer needs 800 imports. On
Windows those calls are slow. The sources stay in place, for tracebacks and the files beside them.
"""

import marshal
import mmap
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location

PACK = f"{sys.prefix}{os.sep}bytecode.pack"
"""An index from each module's name to its source, offset and length; then the .pyc files."""
IMPORTED_FIRST = frozenset(sys.modules)
"""What Python imports before the pack is open."""


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, bytecode: memoryview) -> None:
        super().__init__(name, path)
        self._bytecode = bytecode

    def path_stats(self, path: str) -> dict[str, int]:
        return {"mtime": 0}  # pinned bytecode is not checked against it

    def get_data(self, path: str) -> bytes:
        return bytes(self._bytecode) if path.endswith(".pyc") else super().get_data(path)


class _Finder:
    def __init__(self, index: dict[str, tuple[str, int, int]], content: memoryview) -> None:
        self._index, self._content = index, content

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self._index:
            return None
        source, offset, length = self._index[name]
        source = f"{sys.prefix}{os.sep}{source}"
        loader = _Loader(name, source, self._content[offset : offset + length])
        # The stubs ask for `load_module`, which Python 3.15 removed.
        return spec_from_file_location(name, source, loader=loader)  # type: ignore[arg-type, unused-ignore]


def install() -> None:
    try:
        with open(PACK, "rb") as file:  # noqa: PTH123 (pathlib is slow to import)
            index = marshal.load(file)
            start = file.tell()
            content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    except FileNotFoundError:  # during the build
        return
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _Finder(index, content[start:]))
