"""Taught samples outlive crashes, rivals and broken disks."""

import os
import random
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from digitpad.store.database import StoreError
from digitpad.store.samples import Store
from support.files import IMAGES, run_process

BITMAP = IMAGES[4] > 0
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX processes and permissions")

PRELUDE = """
import os, sys
import numpy as np
from digitpad.store.database import StoreError
from digitpad.store.samples import Store
bitmap = np.eye(32, dtype=bool)
ink = np.random.default_rng(0).integers(0, 256, (120, 120), np.uint8)
Store(os.path.join(os.environ["DIGITPAD_HOME"], "warm-up")).add("1", bitmap, ink)
"""
# One interpreter forks a teacher for each line that it is sent, which makes many kills cheap.
FORKING_TEACHER = """
for path in sys.stdin:
    if not os.fork():
        os.write(1, f"{os.getpid()}\\n".encode())
        store = Store(path.strip())
        while True:
            os.write(1, f"{store.add('7', bitmap, ink).id}\\n".encode())
    os.wait()
    os.write(1, b"killed\\n")
"""


def python(script, **options):
    command = [sys.executable, "-W", "ignore", "-c", PRELUDE + script]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)


def try_to_teach(preparation):
    script = f"""{preparation}
store = Store()
try:
    while True:
        print(store.add("7", bitmap, ink).id)
except StoreError as error:
    print(error, file=sys.stderr)
"""
    return run_process(command=[sys.executable, "-c", PRELUDE + script])


@posix_only
def test_confirmed_samples_survive_kill_9_at_random_moments(home):
    rng = random.Random(9)
    confirmed = {}
    interrupted = 0
    with python(FORKING_TEACHER, stdin=subprocess.PIPE) as teachers:
        for kill in range(150):
            # A fresh file now and then, so that its creation is interrupted too.
            store = Store(home / f"{kill // 5}.sqlite")
            print(store.path, file=teachers.stdin, flush=True)
            teacher = int(teachers.stdout.readline())
            time.sleep(rng.uniform(0, 0.04))
            os.kill(teacher, 9)
            ids = confirmed.setdefault(store.path, set())
            ids.update(line.strip() for line in iter(teachers.stdout.readline, "killed\n"))
            interrupted += any(home.glob(f"{store.path.name}-journal"))

            samples = store.samples()
            assert ids <= {sample.id for sample in samples}
            assert all((sample.bitmap == np.eye(32)).all() for sample in samples)
            ids.add(store.add("1", np.eye(32, dtype=bool)).id)
    assert interrupted, "no kill landed inside a transaction"


def test_processes_and_threads_teach_at_once_from_the_first_sample():
    script = "print(flush=True); input()\nfor _ in range(25): print(Store().add('7', bitmap).id)"
    processes = [python(script, stdin=subprocess.PIPE) for _ in range(2)]
    for process in processes:
        process.stdout.readline()
    store = Store()
    with ThreadPoolExecutor(4) as pool:
        outputs = [pool.submit(process.communicate, "\n") for process in processes]
        ids = list(pool.map(lambda _: store.add("1", BITMAP).id, range(50)))
    ids += [id for output in outputs for id in output.result()[0].split()]

    assert len(ids) == 100
    assert sorted(ids) == sorted(sample.id for sample in store.samples())


@posix_only
def test_a_full_disk_loses_nothing_and_says_where_the_file_is():
    run = try_to_teach("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (150_000,) * 2)")

    assert "the disk is full" in run.err
    assert str(Store().path) in run.err
    assert [sample.id for sample in Store().samples()] == run.out.split() != []
    Store().add("1", BITMAP)


@posix_only
def test_a_read_only_folder_can_be_read_but_not_taught():
    # Root may write anywhere, so it becomes nobody, in a folder that nobody can reach.
    script = """
import tempfile
with tempfile.TemporaryDirectory() as top:
    os.chmod(top, 0o777)
    if os.getuid() == 0:
        os.seteuid(65534)
    store = Store(os.path.join(top, "home", "samples.sqlite"))
    store.add("1", bitmap)
    store.path.parent.chmod(0o500)
    for target in (store, Store(store.path.with_name("new.sqlite"))):
        try:
            target.add("7", bitmap)
        except StoreError as error:
            print(error)
    print(len(store.samples()))
    store.path.parent.chmod(0o700)
    os.seteuid(os.getuid())
"""
    run = run_process(command=[sys.executable, "-c", PRELUDE + script])
    existing, new, count = run.out.splitlines()

    assert "samples.sqlite: the file or its folder is read-only" in existing
    assert "new.sqlite: the file or its folder is read-only" in new
    assert count == "1"


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(statement)


def another_programs(path):
    path.unlink()
    run_sql(path, "CREATE TABLE notes (text)")


def overwritten_page(path):
    data = path.read_bytes()
    path.write_bytes(data[:4096] + b"\xff" * 4096 + data[8192:])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(b"not a database" * 99), "damaged"),
        (lambda path: path.write_bytes(b"x"), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
        (overwritten_page, "damaged"),
        (another_programs, "not digitpad's"),
        (lambda path: run_sql(path, "PRAGMA user_version = 3"), "newer version"),
    ],
)
def test_an_unusable_file_is_named_and_left_exactly_as_it_is(spoil, cause):
    store = Store()
    store.add("7", BITMAP)
    spoil(store.path)
    before = store.path.read_bytes()

    for use in (
        store.samples,
        lambda: store.add("1", BITMAP),
        lambda: store.hide("a"),
        store.forget_all,
    ):
        with pytest.raises(StoreError, match=cause) as refusal:
            use()
        assert str(store.path) in str(refusal.value)
    assert store.path.read_bytes() == before
