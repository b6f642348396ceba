"""Gather the licence of everything that a download holds."""

import re
import shutil
import sys
from importlib.metadata import Distribution, distributions
from pathlib import Path
from typing import Any

from distribution.project import HERE

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|/sboms/", re.IGNORECASE)
# Their wheels hold no text of it. GPL-3 is here too, since the LGPL builds on it.
_UNDER_LGPL = {"pyside6_essentials", "shiboken6"}


def gather(site_packages: Path, conda_records: list[dict[str, Any]], folder: Path) -> None:
    shutil.copytree(HERE / "licences", folder)
    lines = [_from_conda(record, folder) for record in conda_records]
    lines += [_from_wheel(wheel, folder) for wheel in distributions(path=[str(site_packages)])]
    with (folder / "README.txt").open("a", encoding="utf-8") as index:
        index.write("\n" + "\n".join(sorted(lines, key=str.lower)) + "\n")


def _from_conda(record: dict[str, Any], folder: Path) -> str:
    name, licence = record["name"], record["license"]
    found = list(Path(record["extracted_package_dir"]).glob("*/licenses"))
    for texts in found:
        shutil.copytree(texts, folder / name, dirs_exist_ok=True)
    if not found and licence != "blessing":  # SQLite is in the public domain
        sys.exit(f"{name} comes without its licence")
    return f"{name} {record['version']}: {licence}; https://anaconda.org/conda-forge/{name}"


def _from_wheel(wheel: Distribution, folder: Path) -> str:
    name = wheel.name.lower().replace("-", "_")
    texts = [
        file
        for file in wheel.files or ()
        if _LICENCE_FILE.search(str(file)) and file.suffix != ".py"
    ]
    if not texts and name not in _UNDER_LGPL:
        sys.exit(f"{name} comes without its licence")
    for text in texts:
        # Flat names, since Windows limits the length of a path.
        copy = folder / name / "-".join(text.parts[1:][-3:])
        copy.parent.mkdir(exist_ok=True)
        with copy.open("ab") as file:
            file.write(text.read_binary())
    licence = "LGPL-3" if name in _UNDER_LGPL else f"see {name}/"
    source = "" if name == "digitpad" else f"; https://pypi.org/project/{name}/{wheel.version}/"
    return f"{wheel.name} {wheel.version}: {licence}{source}"
