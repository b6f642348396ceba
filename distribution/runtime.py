"""A Python that runs from any folder: conda-forge's interpreter, with wheels from PyPI."""

import io
import json
import shutil
import sys
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from distribution.project import ROOT, WORK, run
from distribution.targets import LINUX, WINDOWS, Target

_UNUSED_LIBRARY = (
    "site-packages test idlelib tkinter turtle* curses config-* __pycache__ ensurepip venv "
    "pydoc_data sampling _remote_debugging* xx* _xx* "
    "_tkinter* _curses* readline* _test* _ctypes_test* _zstd* *.pdb "
    "_wmi*"  # with it, `platform` makes slow queries at each start
)
_UNUSED_CONDA_PACKAGES = {
    "python", "libpython", "pip", "setuptools", "wheel", "packaging", "tk", "ncurses", "readline",
    "libedit",
    "ld_impl_linux-64", "zstd", "libgomp", "_openmp_mutex",
    "libxcb", "xorg-libxau", "xorg-libxdmcp",  # the system's own must serve its graphics driver
}  # fmt: skip


def conda_prefix(target: Target) -> Path:
    prefix = WORK / "conda" / f"{target.name}-{target.python}"
    if not (prefix / target.interpreter).exists():
        run(
            *("micromamba", "create", "--yes", "--prefix", prefix),
            *("--platform", target.conda_platform, "--override-channels", "-c", "conda-forge"),
            *(f"python={target.python}", *target.conda_packages),
        )
    return prefix


def copy_python(target: Target, python: Path) -> list[dict[str, Any]]:
    """Make a bare Python in the folder `python`. Returns the records of the conda packages used."""
    prefix = conda_prefix(target)
    shutil.rmtree(python, ignore_errors=True)
    unused = shutil.ignore_patterns(*_UNUSED_LIBRARY.split())
    shutil.copytree(prefix / target.library, python / target.library, ignore=unused)
    (python / target.site_packages).mkdir()
    if target is WINDOWS:
        shutil.copytree(prefix / "DLLs", python / "DLLs", ignore=unused)
        _copy([*prefix.glob("python*.exe"), *prefix.glob("python3*.dll")], python)
    else:
        (python / "bin").mkdir()
        shutil.copy(prefix / target.interpreter, python / "bin")
    used = []
    for path in sorted(prefix.glob("conda-meta/*.json")):
        record = json.loads(path.read_text("utf-8"))
        libraries = [prefix / name for name in record["files"] if _is_library(Path(name))]
        if record["name"] == "python":
            used.append(record)
        elif libraries and record["name"] not in _UNUSED_CONDA_PACKAGES:
            _copy(libraries, _library_folder(target, python, record["name"]))
            used.append(record)
    return used


def install_wheels(target: Target, python: Path, *extras: str) -> None:
    """Install digitpad as the checkout has it now, with what pyproject.toml requires."""
    wheels = python / "wheels"
    shutil.rmtree(wheels, ignore_errors=True)
    run("uv", "build", "--wheel", "--python", sys.executable, "--out-dir", wheels, ROOT)
    (wheel,) = wheels.glob("*.whl")
    run(
        *(
            "uv",
            "pip",
            "install",
            "--python",
            sys.executable,
            "--target",
            python / target.site_packages,
        ),
        *("--python-platform", target.wheel_platform, "--python-version", target.python),
        *("--only-binary=:all:", "--link-mode=copy", "--reinstall-package=digitpad"),
        f"{wheel}[{','.join(extras)}]" if extras else wheel,
    )
    shutil.rmtree(wheels)
    # These scripts name the Python that ran uv, and this record the folder of the build.
    shutil.rmtree(python / target.site_packages / "bin")
    next((python / target.site_packages).glob("digitpad-*/direct_url.json")).unlink()


def windows_launcher(path: Path, python: str, source: str) -> None:
    """Write an .exe that runs `source` with a Python at a relative path, on pip's launcher."""
    stub = next(conda_prefix(WINDOWS).glob("**/pip/_vendor/distlib/t64.exe"))
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr("__main__.py", source)
    path.parent.mkdir(exist_ok=True)
    shebang = f"#!<launcher_dir>\\{python} -I\n".encode()
    path.write_bytes(stub.read_bytes() + shebang + script.getvalue())


def _is_library(path: Path) -> bool:
    if path.suffix == ".dll":  # the api-ms forwarders serve only Windows before 10
        return str(path.parent) in (".", str(Path("Library/bin"))) and "api-ms" not in path.name
    if path.name.startswith(("libatomic", "libitm", "libquadmath")):  # they come with libgcc
        return False
    return path.parent == Path("lib") and bool({".so", ".dylib"} & set(path.suffixes))


def _library_folder(target: Target, python: Path, package: str) -> Path:
    """Where the loader looks, without any change to the search path."""
    if target is WINDOWS:
        return python
    if target is LINUX and package.startswith("xcb-util"):
        return python / target.site_packages / "PySide6/Qt/lib"
    return python / "lib"


def _copy(files: Iterable[Path], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for path in files:
        shutil.copy(path, folder, follow_symlinks=False)
