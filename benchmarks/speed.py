"""Time digitpad beside its peers, and print Markdown tables.

    python benchmarks/speed.py                    everything but the largest batch of files
    python benchmarks/speed.py hamming pen        only these subjects

It needs the `benchmarks` extra, the public sets, and a machine that is otherwise idle.
"""

import argparse
import compileall
import os
import platform
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path
from pkgutil import resolve_name

SUBJECTS = {
    "hamming": "timing.searches:hamming",
    "euclidean": "timing.searches:euclidean",
    "smoothed": "timing.searches:smoothed",
    "approximate": "timing.approximate:against_faiss",
    "commands": "timing.commands:whole_processes",
    "python": "timing.commands:python_calls",
    "pictures": "timing.pictures:folders",
    "paper": "timing.paper:against_ocr",
    "tune": "timing.commands:tune",
    "launch": "timing.window:launch",
    "pen": "timing.window:pen",
    "tabs": "timing.window:tabs",
    "playground": "timing.window:playground",
    "exemplars": "timing.growth:exemplars",
    "files": "timing.growth:files",
}


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("subjects", nargs="*", help=f"any of {', '.join(SUBJECTS)}; default: all")
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared" / "data")
    parser.add_argument(
        "--repeats", type=int, default=3, help="runs of each side; the median counts"
    )
    parser.add_argument(
        "--threads", type=int, help="for digitpad and its peers; default: all cores"
    )
    parser.add_argument("--avx2", action="store_true", help="limit numba and faiss to AVX2")
    parser.add_argument("--large", action="store_true", help="also read a batch of 100,000 files")
    options = parser.parse_args()
    if unknown := set(options.subjects) - set(SUBJECTS):
        parser.error(f"no such subject: {min(unknown)}")
    options.data = options.data.resolve()
    if not (options.data / "mnist").is_dir():
        parser.error(f"{options.data / 'mnist'} must hold MNIST's four IDX files; see --data")
    return options


def set_environment(options, home):
    """Before NumPy, numba and faiss are imported, since they read it only then."""
    os.environ["DIGITPAD_HOME"] = home
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    if options.threads:
        for name in ("NUMBA", "OMP", "OPENBLAS"):
            os.environ[f"{name}_NUM_THREADS"] = str(options.threads)
    if options.avx2:
        os.environ.update(NUMBA_CPU_NAME="haswell", NUMBA_CPU_FEATURES="+avx2")
        os.environ["FAISS_SIMD_LEVEL"] = "AVX2"


def compile_sources():
    """As pip does on installing, and did for the peers; a checkout may have no bytecode."""
    for folder in ("app", "core"):
        compileall.compile_dir(Path(__file__).parents[1] / folder, quiet=1)


def describe_machine():
    from llvmlite import binding

    from digitpad.jit import CORES

    processor = binding.get_host_cpu_name()
    target = os.environ.get("NUMBA_CPU_NAME", processor)
    libraries = ", ".join(
        f"{name} {version(name)}" for name in ("numba", "faiss-cpu", "scikit-learn")
    )
    return (
        f"{platform.system()} on {platform.machine()} ({processor}), {CORES} threads, kernels for "
        f"{target}, Qt platform {os.environ['QT_QPA_PLATFORM']}. "
        f"Python {platform.python_version()}, {libraries}. "
        f"Load before the run: {os.getloadavg()[0]:.1f}.\n"
    )


def main():
    options = parse_options()
    compile_sources()
    with tempfile.TemporaryDirectory() as home:
        set_environment(options, home)
        print(describe_machine())
        for subject in options.subjects or SUBJECTS:
            started = time.perf_counter()
            resolve_name(SUBJECTS[subject])(options)
            print(f"{subject} took {time.perf_counter() - started:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
