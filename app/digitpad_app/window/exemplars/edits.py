"""Changes to stored exemplars, each as one step that can be undone."""

from collections.abc import Callable
from functools import partial

from digitpad.store.samples import Removed
from digitpad_app.window.model.history import History, Step
from digitpad_app.window.model.session import Session
from digitpad_app.wording import plural


class Edits:
    def __init__(self, session: Session, history: History) -> None:
        self._session, self._history, self._store = session, history, session.store

    def relabel(self, labels: dict[str, str], label: str) -> None:
        """`labels` has each sample's label so far, by id."""

        def put(wanted: dict[str, str]) -> None:
            for id in self._present(list(wanted)):
                self._store.relabel(id, wanted[id])

        done = f"Relabelled {plural(len(labels), 'sample')} as {label}."
        self._do("Relabel", partial(put, dict.fromkeys(labels, label)), partial(put, labels), done)

    def delete(self, ids: list[str]) -> None:
        removed: list[Removed] = []

        def remove() -> None:
            removed[:] = [self._store.remove(self._present(ids))]

        def restore() -> None:
            for rows in removed:
                self._store.restore(rows)

        self._do("Delete", remove, restore, f"Deleted {plural(len(ids), 'sample')}.")

    def set_hidden(self, ids: list[str], hidden: bool) -> None:
        def put(hide: bool) -> None:
            for id in ids:
                self._store.hide(id) if hide else self._store.unhide(id)

        name, state = ("Hide", "hidden") if hidden else ("Show", "shown again")
        done = f"{plural(len(ids), 'exemplar')} {state}."
        self._do(name, partial(put, hidden), partial(put, not hidden), done)

    def _present(self, ids: list[str]) -> list[str]:
        """Another window may have deleted some."""
        stored = {sample.id for sample in self._store.samples()}
        return [id for id in ids if id in stored]

    def _do(self, name: str, do: Callable[[], None], undo: Callable[[], None], done: str) -> None:
        change, tell = self._session.change_samples, self._session.told.emit
        forward = partial(change, do, lambda _: tell(done))
        self._history.push(Step(name, forward, partial(change, undo, lambda _: tell("Undone."))))
