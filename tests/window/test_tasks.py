import threading

import pytest
from PySide6.QtCore import QObject

from digitpad.errors import InputError
from digitpad_app.window.model.tasks import Worker, wait_for_threads
from support.window import settle, wait_until


@pytest.fixture
def owner(qapp):
    yield QObject()
    wait_for_threads()


@pytest.mark.parametrize(
    ("method", "delivered"), [("run", [3]), ("follow", [1, 3]), ("queue", [1, 2, 3])]
)
def test_which_requests_deliver_and_in_what_order(owner, method, delivered):
    worker, gate, results = Worker(owner), threading.Event(), []
    for number in (1, 2, 3):
        getattr(worker, method)(lambda _, number=number: gate.wait() and number, results.append)
    gate.set()
    settle(owner)
    assert results == delivered


def test_cancel_stops_the_work_at_its_next_report(owner):
    worker, reports, results = Worker(owner), [], []

    def endless(progress):
        while True:
            progress(1, 2)

    worker.progressed.connect(lambda *report: reports.append(report))
    worker.run(endless, results.append)
    wait_until(lambda: reports)
    worker.cancel()
    wait_for_threads()
    settle(owner)
    assert (reports[0], results, worker.busy) == ((1, 2), [], False)


def test_bad_input_is_reported_and_the_next_job_runs(owner):
    worker, seen = Worker(owner), []

    def refuse(_):
        raise InputError("no good")

    worker.failed.connect(seen.append)
    worker.queue(refuse, seen.append)
    worker.queue(lambda _: "fine", seen.append)
    settle(owner)
    assert seen == ["no good", "fine"]


def test_a_thread_keeps_its_python_state_between_jobs(owner):
    """Otherwise pybind11 modules use freed memory."""
    worker, local, seen = Worker(owner), threading.local(), []

    def note(_):
        return threading.get_ident(), vars(local).setdefault("mark", object())

    for _ in range(100):
        worker.queue(note, seen.append)
    settle(owner)
    assert len(set(seen)) == len({thread for thread, _ in seen}) < 100


def test_a_job_that_a_result_asks_for_runs_once_and_after_those_waiting(owner):
    worker, ran, results = Worker(owner), [], []

    def ask(name, done=results.append):
        worker.queue(lambda _: ran.append(name) or name, done)

    ask("first", lambda _: ask("third"))
    ask("second")
    settle(owner)
    assert (ran, results) == (["first", "second", "third"], ["second", "third"])


def test_a_worker_that_is_shut_down_takes_no_more_jobs(owner):
    worker, ran = Worker(owner), []
    worker.shut_down()
    worker.run(ran.append, ran.append)
    wait_for_threads()
    assert not (ran or worker.busy)
