"""How well the user's samples are read, measured again whenever they or the settings change."""

from functools import partial

from PySide6.QtCore import QObject

from digitpad import recognition
from digitpad.datasets import NothingTaught
from digitpad.progress import Progress
from digitpad_app.window.kit.widgets import describe, flexible, label
from digitpad_app.window.model.engine import Setup
from digitpad_app.window.model.session import Session
from digitpad_app.window.model.tasks import Worker
from digitpad_app.wording import plural

_HELP = "Each of your samples is read by all the exemplars but itself, as a new drawing would be."
_LONELY_NAMED = 5


def measure(
    setup: Setup, ids: list[str] | None, progress: Progress
) -> "recognition.LeaveOneOut | None":

    try:
        return recognition.leave_one_out(setup.recognizer(), ids, progress)
    except NothingTaught:
        return None


def share_right(right: int, count: int) -> str:
    return f"{100 * right // count}% right ({right:,} of {count:,})"


def confusion(result: "recognition.LeaveOneOut") -> str:
    if result.confused is None:
        return ""
    one, other, times = result.confused
    return f"Most confused: {one} and {other} ({plural(times, 'time')})."


class Accuracy(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._worker = session, Worker(self)
        self._measured: tuple[object, ...] = ()
        self.line = flexible(label())
        describe(self.line, "Leave-one-out accuracy", _HELP)
        session.answer_changed.connect(self._follow)

    def _follow(self) -> None:
        """It waits for the pad's answer, so that the two never build one index side by side."""
        session = self._session
        setup, state = session.setup, (session.setup, session.snapshot.revision)
        if session.waiting or session.answer.setup is not setup or state == self._measured:
            return
        self._measured = state
        if setup.uses_taught and sum(session.snapshot.counts.values()) > 1:
            self._worker.run(partial(measure, setup, None), self._show)
        else:
            self._worker.cancel()
            self._show(None)

    def _show(self, result: "recognition.LeaveOneOut | None") -> None:
        parts = []
        if result and len(result.labels):
            parts += [f"Leave-one-out: {share_right(result.right, len(result.labels))}."]
            parts += [confusion(result)]
        if result and result.lonely:
            more = "…" if len(result.lonely) > _LONELY_NAMED else "."
            parts += [f"Teach a second {', '.join(result.lonely[:_LONELY_NAMED])}{more}"]
        self.line.setText(" ".join(filter(None, parts)))
