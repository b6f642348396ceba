"""Make a download's Python start quickly, with the kernels that were compiled for it.

numba compiles for the exact processor, so its machine code would suit few other computers.
Here it compiles for one of a few processor levels instead.
"""

import os
import sys

_PF_AVX2_INSTRUCTIONS_AVAILABLE = 40
# Windows reports only AVX2, so the rest of x86-64-v3 is not assumed.
_FEATURES = {"x86-64-v3": "-bmi,-bmi2,-f16c,-fma,-lzcnt,-movbe"}


def _processor() -> str:
    if sys.platform == "darwin":  # every Intel Mac that runs macOS 13 has AVX2
        return "apple-m1" if os.uname().machine == "arm64" else "x86-64-v3"
    if sys.platform == "win32":
        from ctypes import windll

        has_avx2 = windll.kernel32.IsProcessorFeaturePresent(_PF_AVX2_INSTRUCTIONS_AVAILABLE)
    else:
        with open("/proc/cpuinfo") as lines:  # noqa: PTH123 (pathlib is slow to import)
            has_avx2 = "avx2" in next(line for line in lines if line.startswith("flags")).split()
    return "x86-64-v3" if has_avx2 else "x86-64-v2"


if sys.platform == "win32":
    import packed_bytecode

    packed_bytecode.install()

    import platform

    # numba asks `platform` for the machine's type, and it would run cmd.exe for Windows' version.
    # With no answer from there, it takes that from `sys`.
    vars(platform)["_syscmd_ver"] = lambda *_: ("", "", "")

_name = os.environ.setdefault("NUMBA_CPU_NAME", _processor())
os.environ.setdefault("NUMBA_CPU_FEATURES", _FEATURES.get(_name, ""))
