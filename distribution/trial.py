"""Try a download in dist/ as a user gets it: install, read, teach, upgrade and uninstall."""

import argparse
import json
import shutil
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from distribution.project import HERE, ROOT, VERSION
from distribution.users import USERS, User


def expect(what: str, found: object, wanted: object = True) -> None:
    if found != wanted:
        sys.exit(f"FAILED: {what}: {found!r}, not {wanted!r}")
    print(f"ok: {what}", flush=True)


def ask(user: User, command: str) -> list[dict[str, Any]]:
    lines = user.run(user.command, *command.split(), "--json").splitlines()
    return [json.loads(line) for line in lines]


def kernels(user: User) -> set[Path]:
    engine = user.program / "python" / user.target.site_packages / "digitpad"
    return {path.relative_to(engine) for path in engine.rglob("*.nbc")}


def taught_labels(user: User) -> list[str]:
    return sorted(sample["label"] for sample in ask(user, "exemplars list"))


def try_installing(user: User, download: Path) -> None:
    user.install(download)
    expect("a menu entry", user.menu_entry.exists())
    expect("the command", user.finds_command())
    expect("the licences", (user.program / "licences/numpy").is_dir())
    expect("compiled kernels", bool(kernels(user)))
    for script in HERE.glob("inside/*.py"):
        shutil.copy(script, user.work)
    user.python("pictures.py")


def try_using(user: User) -> None:
    shipped = kernels(user)
    start = time.perf_counter()
    (first,) = ask(user, "predict seven.png")
    expect(f"the first answer, after {time.perf_counter() - start:.2f} s", first["digit"], "7")
    expect("the version", user.run(user.command, "--version").split(), ["digitpad", VERSION])
    texts = [page["text"] for page in ask(user, "read number.jpg number.pdf --xlsx read.xlsx")]
    expect("a picture and a PDF", texts, ["417", "417"])
    expect("a workbook", (user.work / "read.xlsx").exists())
    ask(user, "compare set --plot compare.svg")
    expect("an experiment and its figure", (user.work / "compare.svg").exists())
    ask(user, "teach 9 four.png")
    expect("teaching", ask(user, "predict four.png")[0]["digit"], "9")
    user.start_desktop()
    user.python("import_all.py")
    expect("all that digitpad imports is there", True)
    print(user.python("use_window.py", *user.qt_platform).strip())
    expect("teaching in the window", taught_labels(user), ["1", "9"])
    expect("nothing had to be compiled", kernels(user) - shipped, set())


def try_upgrading(user: User, download: Path) -> None:
    stale = user.program / "python" / user.target.site_packages / "from_an_earlier_version.py"
    stale.touch()
    user.install(download)
    expect("an upgrade removes old files", stale.exists(), False)
    expect("an upgrade keeps the samples", taught_labels(user), ["1", "9"])


def try_uninstalling(user: User) -> None:
    samples = user.samples.read_bytes()
    user.uninstall()
    left = [path for path in (user.program, user.menu_entry) if path.exists()]
    expect("uninstalling removes the program and its menu entry", left, [])
    expect("uninstalling removes the command", user.finds_command(), False)
    expect("uninstalling leaves the samples", user.samples.read_bytes() == samples)


def main() -> None:
    parser = argparse.ArgumentParser("scripts/try-download", description=__doc__)
    parser.add_argument("system", choices=USERS)
    kind = USERS[parser.parse_args().system]
    download = ROOT / "dist" / kind.target.file_name
    if not download.exists():
        sys.exit(f"There is no {download}: run scripts/package first.")
    with ExitStack() as cleanup:
        user = kind(cleanup)
        try_installing(user, download)
        try_using(user)
        try_upgrading(user, download)
        try_uninstalling(user)
        print(f"All passed. Pictures of the tabs are in {user.work}.")


if __name__ == "__main__":
    main()
