"""Build the downloads into dist/."""

import argparse
import shutil
import sys
from pathlib import Path
from zipfile import ZipFile

from distribution import containers, notices, runtime
from distribution.project import HERE, ROOT, VERSION, WORK, run, say
from distribution.prune import prune, strip_symbols
from distribution.targets import LINUX, MACOS, TARGETS, WINDOWS, Target

LIMIT_BYTES = 200_000_000
_WRAP = {WINDOWS: containers.installer, LINUX: containers.tarball, MACOS: containers.disk_image}


def assemble(target: Target, bundle: Path) -> None:
    python = bundle / "python"
    conda_records = runtime.copy_python(target, python)
    runtime.install_wheels(target, python)
    site_packages = python / target.site_packages
    notices.gather(site_packages, conda_records, bundle / "licences")
    prune(site_packages)
    decompress(site_packages / "digitpad_assets" / "exemplars.npz")
    if target is LINUX:
        strip_symbols(python)
    shutil.copy(containers.SHIPPED / "sitecustomize.py", site_packages)
    if target is WINDOWS:
        shutil.copy(containers.SHIPPED / "packed_bytecode.py", site_packages)


def decompress(archive: Path) -> None:
    """Each start is spared 0.1 s of inflating, and the download is compressed as a whole anyway."""
    with ZipFile(archive) as source:
        members = {name: source.read(name) for name in source.namelist()}
    with ZipFile(archive, "w") as stored:
        for name, content in members.items():
            stored.writestr(name, content)


def warm_up(target: Target, bundle: Path, scratch: Path) -> None:
    """Use the bundle once, so that it holds compiled kernels and bytecode. Leaves the icons."""
    python = bundle / "python" / target.interpreter
    with target.environment() as variables:

        def in_bundle(script: str, *arguments: str, **settings: str) -> None:
            command = target.command(python, "-I", HERE / "inside" / script, *arguments)
            run(*command, cwd=scratch, env=variables | settings)

        in_bundle("pictures.py")
        in_bundle("icons.py")
        for processor in target.processors:
            say(f"{target.name}: compiling kernels for {processor}")
            home = target.path(scratch / processor)
            in_bundle("use_commands.py", NUMBA_CPU_NAME=processor, DIGITPAD_HOME=home)
            in_bundle("use_window.py", "offscreen", NUMBA_CPU_NAME=processor, DIGITPAD_HOME=home)
        in_bundle("pin_bytecode.py")
        if target is WINDOWS:
            in_bundle("pack_bytecode.py")


def build(target: Target, quick: bool) -> None:
    folder = WORK / target.name
    shutil.rmtree(folder, ignore_errors=True)
    bundle, scratch = folder / f"digitpad-{VERSION}", folder / "scratch"
    scratch.mkdir(parents=True)
    say(f"{target.name}: gathering Python and the wheels")
    assemble(target, bundle)
    warm_up(target, bundle, scratch)
    unpacked = sum(path.lstat().st_size for path in bundle.rglob("*"))
    say(f"{target.name}: compressing {unpacked / 1e6:.0f} MB")
    output = ROOT / "dist" / target.file_name
    output.parent.mkdir(exist_ok=True)
    _WRAP[target](bundle, scratch, output, quick)
    size = output.stat().st_size
    print(f"{output}: {size / 1e6:.1f} MB")
    if size >= LIMIT_BYTES and not quick:
        sys.exit(f"That is over the limit of {LIMIT_BYTES / 1e6:.0f} MB.")


def main() -> None:
    buildable = ["macos"] if sys.platform == "darwin" else ["linux", "windows"]
    parser = argparse.ArgumentParser("scripts/package", description=__doc__)
    parser.add_argument("system", nargs="?", choices=buildable, help="by default, each")
    parser.add_argument("--quick", action="store_true", help="compress lightly; ignore the size")
    options = parser.parse_args()
    for system in [options.system] if options.system else buildable:
        build(TARGETS[system], options.quick)


if __name__ == "__main__":
    main()
