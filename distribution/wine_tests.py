"""Run the tests with the Windows builds of Python and the wheels. Arguments go to pytest."""

import os
import sys
from subprocess import DEVNULL, PIPE, STDOUT, Popen

from distribution import containers, runtime
from distribution.project import ROOT, WORK
from distribution.targets import WINDOWS


def main() -> None:
    python = WORK / f"wine-tests-{WINDOWS.python}"
    if not (python / WINDOWS.interpreter).exists():
        runtime.copy_python(WINDOWS, python)
    runtime.install_wheels(WINDOWS, python, "test")
    containers.write_command(python / "digitpad.exe", "python.exe")
    command = WINDOWS.command(python / WINDOWS.interpreter, "-m", "pytest", *sys.argv[1:])
    # Through a pipe, since Wine gives a Windows program no valid handle for a plain file.
    with (
        WINDOWS.environment(WORK / "wine-for-tests") as variables,
        Popen(command, cwd=ROOT, env=variables, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT) as tests,
    ):
        assert tests.stdout
        while output := os.read(tests.stdout.fileno(), 4096):
            os.write(sys.stdout.fileno(), output)
    sys.exit(tests.returncode)


if __name__ == "__main__":
    main()
