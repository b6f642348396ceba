import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from digitpad.jit import CORES, parallel_map
from digitpad.progress import Cancelled

KERNEL = """
import numpy as np
from digitpad.jit import kernel
from amount import amount

@kernel
def twice():
    return np.full(2, amount())

print(twice().sum(), sum(twice.stats.cache_hits.values()))
"""
STEP = "from digitpad.jit import step\n\n@step\ndef amount():\n    return {}\n"


@pytest.fixture
def package(tmp_path):
    (tmp_path / "twice.py").write_text(KERNEL)
    (tmp_path / "amount.py").write_text(STEP.format(1))
    return tmp_path


def run(package):
    """The kernel's result, and whether it came from the cache."""
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    command = [sys.executable, package / "twice.py"]
    done = subprocess.run(command, capture_output=True, text=True, check=True, env=environment)
    return tuple(map(int, done.stdout.split()))


def test_a_read_only_install_keeps_its_kernels_in_the_users_cache(package, home):
    (package / "__pycache__").touch()  # a file in the way stops even root
    assert [run(package), run(package)] == [(2, 0), (2, 1)]
    assert list((home / "cache").rglob("*.nbc"))


def test_kernels_run_with_no_writable_folder_at_all(package, home):
    (package / "__pycache__").touch()
    (home / "cache").touch()
    assert run(package) == (2, 0)


def test_a_change_to_a_step_in_another_file_reaches_its_kernel(package):
    assert run(package) == (2, 0)
    (package / "amount.py").write_text(STEP.format(10))
    assert run(package) == (20, 0)


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-9], lambda data: data[:999] + b"?" * 9 + data[1008:]],
)
def test_a_damaged_cache_costs_one_compilation(package, damage):
    run(package)
    (file,) = package.rglob("*.nbc")
    file.write_bytes(damage(file.read_bytes()))
    assert [run(package), run(package)] == [(2, 0), (2, 1)]


def test_compiled_kernels_can_be_shipped_with_their_package(package, tmp_path_factory):
    run(package)
    copy = tmp_path_factory.mktemp("installed") / "package"
    shutil.copytree(package, copy, copy_function=shutil.copyfile)  # with new modification times
    assert run(copy) == (2, 1)


def test_parts_cover_the_rows_in_order():
    assert parallel_map(lambda part: part, 7, 3) == [slice(0, 3), slice(3, 6), slice(6, 7)]
    assert parallel_map(lambda part: part, 0, 3) == []


def test_calls_may_nest_and_come_from_several_threads():
    def nested(_):
        return sum(parallel_map(lambda _: sum(parallel_map(lambda part: part.start, 10, 1)), 20, 1))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(nested, range(8), timeout=60)) == [900] * 8


def test_a_short_call_does_not_wait_for_a_long_one():
    all_busy, release = threading.Barrier(CORES + 1), threading.Event()

    def occupy(_):
        all_busy.wait(60)
        return release.wait(60)

    with ThreadPoolExecutor(1) as pool:
        long_call = pool.submit(parallel_map, occupy, CORES, 1)
        all_busy.wait(60)
        assert parallel_map(lambda part: part.start, 3, 1) == [0, 1, 2]
        release.set()
        assert all(long_call.result())


def test_an_exception_stops_the_remaining_parts():
    begun = []

    def cancel(part):
        begun.append(part)
        raise Cancelled

    with pytest.raises(Cancelled):
        parallel_map(cancel, 1000 * CORES, 1)
    assert len(begun) <= CORES


def test_a_thread_may_go_on_after_the_main_one_ends():
    script = """
import threading
from digitpad.jit import parallel_map

def late():
    threading.main_thread().join()
    print(parallel_map(lambda part: part.start, 3, 1))

threading.Thread(target=late).start()
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[0, 1, 2]\n"
