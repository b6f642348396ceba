"""Work that runs off the UI thread and reports back on it."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, Signal
from shiboken6 import isValid

from digitpad import InputError
from digitpad.errors import import_cause
from digitpad.progress import Cancelled, Progress
from digitpad_app.window.model import heap
from digitpad_app.window.model.libraries import import_engine

heap.use_one_arena()

# More threads than workers, so that no job waits for another worker's. Not `QThreadPool`, whose
# threads lose their Python thread state after each job: pybind11 modules keep a pointer to it.
_POOL = ThreadPoolExecutor(64, thread_name_prefix="digitpad-window")
_RUNNING: set[Future[None]] = set()
_SECONDS_BETWEEN_REPORTS = 0.05
_LONG_JOB_SECONDS = 0.3


class _Dispatcher(QObject):
    """Queues calls for the UI thread. It outlives every widget, so a thread can always use it."""

    sent = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.sent.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def _call(self, function: Callable[[], None]) -> None:
        function()


_DISPATCHER = _Dispatcher()


@dataclass(eq=False)
class _Job:
    work: Callable[[Progress], Any]
    done: Callable[[Any], None]
    started: bool = False
    cancelled: bool = False
    reported_at: float = 0.0


def _cancel_all(jobs: deque[_Job]) -> None:
    for job in jobs:
        job.cancelled = True


class Worker(QObject):
    """Runs one job at a time, so that a late result never replaces a newer one.

    A job is `work(progress)`, which must touch no widget, and `done(result)`, which is called on
    the UI thread unless the job was cancelled. `progress` raises `Cancelled` to stop the work.
    An error goes to `failed`; unless it is an `InputError`, it is raised again on the UI thread.
    """

    progressed = Signal(int, int)
    busy_changed = Signal(bool)
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs: deque[_Job] = deque()  # the first one is running
        self._was_busy = self._is_shut_down = False
        jobs = self._jobs
        self.destroyed.connect(lambda: _cancel_all(jobs))

    @property
    def busy(self) -> bool:
        return any(not job.cancelled for job in self._jobs)

    def run[T](self, work: Callable[[Progress], T], done: Callable[[T], None]) -> None:
        """Cancel all earlier jobs: the newest request wins."""
        _cancel_all(self._jobs)
        self.follow(work, done)

    def follow[T](self, work: Callable[[Progress], T], done: Callable[[T], None]) -> None:
        """Replace the waiting jobs, but let the running one deliver: for a stream of requests."""
        while len(self._jobs) > 1:
            self._jobs.pop()
        self.queue(work, done)

    def queue[T](self, work: Callable[[Progress], T], done: Callable[[T], None]) -> None:
        """Run after all earlier jobs: for changes, none of which may be lost."""
        if self._is_shut_down:
            return
        self._jobs.append(_Job(work, done))
        self._start()
        self._emit_busy()

    def cancel(self) -> None:
        _cancel_all(self._jobs)
        self._emit_busy()

    def shut_down(self) -> None:
        """Cancel, and take no more jobs: a late timer's job would hold up the program's exit."""
        self._is_shut_down = True
        self.cancel()

    def _emit_busy(self) -> None:
        if self.busy != self._was_busy:
            self._was_busy = self.busy
            self.busy_changed.emit(self._was_busy)

    def _start(self) -> None:
        if not self._jobs or self._jobs[0].started:
            return
        self._jobs[0].started = True
        future = _POOL.submit(self._work, self._jobs[0])
        _RUNNING.add(future)
        future.add_done_callback(_RUNNING.discard)

    def _work(self, job: _Job) -> None:
        result, error, began = None, None, time.monotonic()
        try:
            import_engine()
            result = job.work(partial(self._report, job))
        except Exception as raised:
            error = InputError(cause) if (cause := import_cause(raised)) else raised
        _DISPATCHER.sent.emit(partial(self._finish, job, result, error))
        if time.monotonic() - began > _LONG_JOB_SECONDS:
            heap.trim()

    def _report(self, job: _Job, done: int, total: int) -> None:
        if job.cancelled:
            raise Cancelled
        if time.monotonic() - job.reported_at > _SECONDS_BETWEEN_REPORTS:
            job.reported_at = time.monotonic()
            _DISPATCHER.sent.emit(partial(self._show_progress, job, done, total))

    def _show_progress(self, job: _Job, done: int, total: int) -> None:
        if isValid(self) and not job.cancelled:
            self.progressed.emit(done, total)

    def _finish(self, job: _Job, result: object, error: Exception | None) -> None:
        if not isValid(self):
            return
        self._jobs.popleft()
        while self._jobs and self._jobs[0].cancelled:
            self._jobs.popleft()
        self._emit_busy()
        try:
            self._deliver(job, result, error)
        finally:
            if self._jobs:
                # Paint first: side by side, both take longer by passing the GIL to and fro.
                QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
                self._start()

    def _deliver(self, job: _Job, result: object, error: Exception | None) -> None:
        if job.cancelled or isinstance(error, Cancelled):
            return
        if error is None:
            job.done(result)
            return
        self.failed.emit(str(error))
        if not isinstance(error, InputError):
            raise error


def wait_for_threads() -> None:
    """Block until the jobs that are running have returned. Cancel them first."""
    wait(_RUNNING.copy())
