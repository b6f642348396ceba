"""Wrap a bundle in what each system's users expect to download."""

import os
import platform
import plistlib
import shutil
from pathlib import Path

from distribution.project import HERE, PROJECT, VERSION, run
from distribution.runtime import windows_launcher
from distribution.targets import OLDEST_MACOS

SHIPPED = HERE / "shipped"

# Unpacking takes as much memory as the dictionary, and packing over ten times that for each block.
_XZ_OPTIONS = "--block-size=600MiB --x86 --lzma2=preset=9,dict=192MiB"


def write_command(path: Path, python: str) -> None:
    """The `digitpad` command for Windows."""
    module, function = PROJECT["scripts"]["digitpad"].split(":")
    windows_launcher(path, python, f"from {module} import {function}\n{function}()\n")


def installer(bundle: Path, icons: Path, output: Path, quick: bool) -> None:
    write_command(bundle / "bin/digitpad.exe", r"..\python\python.exe")
    shutil.copy(SHIPPED / "user_path.py", bundle / "python")
    shutil.copy(icons / "digitpad.ico", bundle)
    run(
        *("makensis", "-WX", f"-DVERSION={VERSION}", f"-DBUNDLE={bundle}", f"-DOUTPUT={output}"),
        *(f"-DCOMPRESSOR={'zlib' if quick else 'lzma'}", HERE / "installer.nsi"),
        env=os.environ | {"LC_ALL": "C.UTF-8"},
    )


def _by_kind(path: Path) -> tuple[str, str, Path]:
    """Folders come first, and then files by their suffix and name."""
    if path.is_dir():
        return "", "", path
    return ".so" if ".so" in path.suffixes else path.suffix or ".", path.name, path


def tarball(bundle: Path, icons: Path, output: Path, quick: bool) -> None:
    for name in ("digitpad", "install", "uninstall"):
        shutil.copy(SHIPPED / name, bundle)
    shutil.copy(icons / "digitpad.svg", bundle)
    # Like files lie together, within xz's window: several wheels bring nearly the same libraries.
    paths = sorted([bundle, *bundle.rglob("*")], key=_by_kind)
    listing = bundle.with_name("files.txt")
    listing.write_text("".join(f"{path.relative_to(bundle.parent)}\n" for path in paths), "utf-8")
    run(
        *("tar", "--create", "--xz", "--file", output, "--owner=0", "--group=0", "--mode=go=rX"),
        *("--directory", bundle.parent, "--no-recursion", "--files-from", listing),
        env=os.environ | {"XZ_OPT": f"--threads=0 {'-0' if quick else _XZ_OPTIONS}"},
    )


def disk_image(bundle: Path, icons: Path, output: Path, quick: bool) -> None:
    volume = bundle.with_name("volume")
    contents = volume / "digitpad.app/Contents"
    (contents / "MacOS").mkdir(parents=True)
    resources = bundle.rename(contents / "Resources")
    shutil.copy(SHIPPED / "digitpad", resources)
    shutil.copy(icons / "digitpad.icns", resources)
    start = contents / "MacOS/digitpad"
    start.write_text('#!/bin/sh\nexec "$(dirname "$0")/../Resources/digitpad" "$@"\n')
    start.chmod(0o755)
    description = {
        "CFBundleName": "digitpad",
        "CFBundleIdentifier": "org.digitpad.digitpad",
        "CFBundleExecutable": "digitpad",
        "CFBundleIconFile": "digitpad.icns",
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": VERSION,
        "LSMinimumSystemVersion": OLDEST_MACOS,
        # Without this, an app whose executable is a script starts under Rosetta.
        "LSArchitecturePriority": [platform.machine()],
        "NSHighResolutionCapable": True,
    }
    (contents / "Info.plist").write_bytes(plistlib.dumps(description))
    (volume / "Applications").symlink_to("/Applications")
    run("codesign", "--force", "--sign", "-", contents.parent)
    run(
        *("hdiutil", "create", "-ov", "-volname", "digitpad", "-srcfolder", volume),
        *("-format", "UDZO" if quick else "ULMO", output),
    )
