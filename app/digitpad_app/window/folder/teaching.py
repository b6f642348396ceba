"""Teaching the digits of a checked number, in a way that can be undone."""

from functools import partial

from PySide6.QtCore import QObject

from digitpad.numbers import Mark
from digitpad.sheets import Entry, lessons
from digitpad.store import Removed
from digitpad_app.window.folder.stack import Stack
from digitpad_app.window.model.engine import Setup
from digitpad_app.window.model.history import Step
from digitpad_app.window.model.session import Session
from digitpad_app.window.model.tasks import Worker


class _Lesson:
    """The samples that one number gave. It runs on the store's worker."""

    def __init__(self, setup: Setup, marks: list[tuple[Mark, str]]) -> None:
        self._setup, self._marks = setup, marks
        self._ids: set[str] = set()
        self._removed: Removed = ()

    def keep(self) -> str:
        if self._ids:
            self._setup.store.restore(self._removed)
        else:
            teach = self._setup.shared_recognizer().teach_ink
            self._ids = {teach(mark.ink, label).sample.id for mark, label in self._marks}
        labels = ", ".join(label for _, label in self._marks)
        if self._setup.uses_taught:
            return f"Learned {labels}. Every page is read again."
        return f"Saved as {labels}. It counts once “Use my samples” is on."

    def forget(self) -> str:
        store = self._setup.store  # the Exemplars tab may have deleted some
        stored = [row[0] for row in store.rows() if row[0] in self._ids]
        self._removed = store.remove(stored) if stored else ()
        return "What that number taught is forgotten."


class Teacher(QObject):
    def __init__(self, stack: Stack, session: Session) -> None:
        super().__init__(stack)
        self._stack, self._session = stack, session
        self._worker = Worker(self)
        self._worker.failed.connect(session.warned)

    def teach(self, place: int, entry: Entry) -> None:
        item, pages = self._stack.items[place], self._stack.pages
        self._worker.queue(
            lambda _: lessons(entry, pages.reading(item.page, item.options.method())), self._push
        )

    def _push(self, marks: list[tuple[Mark, str]]) -> None:
        session = self._session
        lesson = _Lesson(session.setup, marks)
        change = partial(session.change_samples, done=session.told.emit)
        self._stack.history.push(
            Step("Teach", partial(change, lesson.keep), partial(change, lesson.forget))
        )
