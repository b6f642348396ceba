"""Leave out the parts of the wheels that digitpad never loads."""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from distribution.project import run

_PYQTGRAPH_IMPORTS = {"QtSvg", "QtOpenGL", "QtOpenGLWidgets", "QtTest"}
_QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(windows|cocoa|xcb|wayland|offscreen)|styles/|iconengines/|imageformats/"
    r"(?!(lib)?qpdf)|platformthemes/|platforminputcontexts/lib(compose|ibus)"
    r"|wayland-decoration-client/|wayland-shell-integration/libxdg"
)
_QT_LIBRARY = re.compile(r"Qt(?:6(\w+)\.(?:dll|so)|(\w+)\.framework)")
_QT_TOOLS = "assistant designer linguist lrelease lupdate qml* svgtoqml *.exe *.app *.lib"
_QT_DATA = "doc glue include libexec metatypes qml resources scripts translations typesystems"
_UNUSED = (
    "**/tests **/*.pyx **/*.pxd **/*.h **/*.a **/*.lib cv2/data/*.xml cv2/*ffmpeg*.dll "
    "scipy/signal scipy/odr scipy/cluster scipy/fftpack scipy/stats/_unuran "
    "scipy/stats/_sobol_direction_numbers.npz sklearn/ensemble sklearn/datasets/images "
    "sklearn/svm/src numpy/_core/_simd.* numba/np/ufunc/tbbpool.* numba/np/ufunc/omppool.* "
    "joblib/test matplotlib/backends/_tkagg.* matplotlib/backends/web_backend "
    "pyqtgraph/icons/peegee/*.png pyqtgraph/opengl pyqtgraph/flowchart "
    "pyqtgraph/examples PySide6/opengl32sw.dll PySide6/*pyside6qml* "
    # Older copies of the C++ runtime that lies beside python.exe. The first to load serves all.
    "PySide6/*140*.dll shiboken6/*140*.dll "
    # fontTools' compiled modules are only faster twins of its Python ones.
    "fontTools/**/*.so fontTools/**/*.pyd fontTools/**/*.c matplotlib/mpl-data/sample_data"
)


def strip_symbols(python: Path) -> None:
    """Of a Linux bundle. `strip` can break a library whose name or search path was patched."""
    binaries = [*python.glob("bin/python*"), *python.glob("lib/*/lib-dynload/*.so")]
    for path in python.glob("lib/*/site-packages/**/*.so"):
        if path.parent.suffix != ".libs" and b"$ORIGIN" not in path.read_bytes():
            binaries.append(path)
    run("strip", "--strip-unneeded", *binaries)


def prune(site_packages: Path) -> None:
    for pattern in _UNUSED.split():
        _remove(site_packages.glob(pattern))
    # lazy_loader reads a package's own stub at run time.
    _remove(stub for stub in site_packages.rglob("*.pyi") if stub.stem != "__init__")
    # OpenCV imports each of its folders at every start, even those that hold only a stub.
    stubs = site_packages.glob("cv2/*/__init__.pyi")
    _remove(stub.parent for stub in stubs if not stub.with_suffix(".py").exists())
    _prune_qt(site_packages / "PySide6", _qt_imports(site_packages / "digitpad_app"))


def _qt_imports(app: Path) -> set[str]:
    source = "\n".join(path.read_text("utf-8") for path in app.rglob("*.py"))
    return set(re.findall(r"\bQt[A-Z]\w+", source)) | _PYQTGRAPH_IMPORTS


def _prune_qt(pyside: Path, imported: set[str]) -> None:
    qt = pyside / "Qt" if (pyside / "Qt").is_dir() else pyside
    for pattern in _QT_TOOLS.split():
        _remove(pyside.glob(pattern))
    _remove(folder / name for folder in (pyside, qt) for name in _QT_DATA.split())
    modules = [path for path in pyside.glob("Qt*") if path.suffix in (".so", ".pyd")]
    _remove(path for path in modules if path.name.partition(".")[0] not in imported)
    plugins = list(qt.glob("plugins/*/*"))
    _remove(path for path in plugins if not _QT_PLUGINS.match(f"{path.parent.name}/{path.name}"))
    libraries = {
        name: path
        for path in (*qt.iterdir(), *qt.glob("lib/*"))
        for name in _libraries_named_in(path.name)
    }
    needed = _linked([path for path in modules + plugins if path.exists()], libraries)
    _remove(path for name, path in libraries.items() if name not in needed)


def _linked(binaries: list[Path], libraries: dict[str, Path]) -> set[str]:
    """The transitive closure. ELF, PE and Mach-O files all spell out the libraries they link."""
    needed: set[str] = set()
    while binaries:
        binary = binaries.pop()
        if binary.is_dir():
            binary = binary / "Versions/A" / binary.stem
        found = _libraries_named_in(binary.read_text("latin-1")) & libraries.keys() - needed
        needed |= found
        binaries += [libraries[name] for name in found]
    return needed


def _libraries_named_in(text: str) -> set[str]:
    return {"".join(groups) for groups in _QT_LIBRARY.findall(text)}


def _remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
