"""Changes to stored exemplars, each as one step that can be undone."""

from collections.abc import Callable
from functools import partial

from digitpad.store import Removed, Store
from digitpad_app.window.model.history import History, Step
from digitpad_app.window.model.session import Session
from digitpad_app.wording import plural


class Edits:
    def __init__(self, session: Session, history: History) -> None:
        self._session, self._history = session, history

    def relabel(self, labels: dict[str, str], label: str) -> None:
        """`labels` has each sample's label so far, by id."""
        store = self._session.store

        def put(wanted: dict[str, str]) -> None:
            for id in _present(store, list(wanted)):
                store.relabel(id, wanted[id])

        done = f"Relabelled {plural(len(labels), 'sample')} as {label}."
        self._do("Relabel", partial(put, dict.fromkeys(labels, label)), partial(put, labels), done)

    def delete(self, ids: list[str]) -> None:
        store, removed = self._session.store, list[Removed]()

        def remove() -> None:
            removed[:] = [store.remove(_present(store, ids))]

        def restore() -> None:
            for rows in removed:
                store.restore(rows)

        self._do("Delete", remove, restore, f"Deleted {plural(len(ids), 'sample')}.")

    def set_hidden(self, ids: list[str], hidden: bool) -> None:
        store = self._session.store

        def put(hide: bool) -> None:
            for id in ids:
                store.hide(id) if hide else store.unhide(id)

        name, state = ("Hide", "hidden") if hidden else ("Show", "shown again")
        done = f"{plural(len(ids), 'exemplar')} {state}."
        self._do(name, partial(put, hidden), partial(put, not hidden), done)

    def _do(self, name: str, do: Callable[[], None], undo: Callable[[], None], done: str) -> None:
        change, tell = self._session.change_samples, self._session.told.emit
        forward = partial(change, do, lambda _: tell(done))
        self._history.push(Step(name, forward, partial(change, undo, lambda _: tell("Undone."))))


def _present(store: Store, ids: list[str]) -> list[str]:
    """Another window may have deleted some."""
    stored = {row[0] for row in store.rows()}
    return [id for id in ids if id in stored]
