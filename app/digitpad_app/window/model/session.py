"""One window's state. Widgets observe it through signals, and change it through its methods."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from digitpad import Dataset, InputError, Prediction, numbers
from digitpad.datasets import BUILTIN, TAUGHT
from digitpad.ink import Drawing, Stroke
from digitpad.progress import Progress
from digitpad.recognition import BEST_ACCURACY, Settings, open_exemplars
from digitpad.store import Store, write_bytes
from digitpad_app.window.model.engine import Answer, Setup
from digitpad_app.window.model.history import History, Step
from digitpad_app.window.model.labels import DIGITS, Labels
from digitpad_app.window.model.snapshot import Snapshot
from digitpad_app.window.model.tasks import Worker

PEN_WIDTHS = range(4, 41)
DEFAULT_PEN_WIDTH = 14

_DEBOUNCE_SECONDS = 0.12
_BUSY_AFTER_MS = 400
_STORE_POLL_MS = 1000


class Session(QObject):
    settings_changed = Signal()
    train_changed = Signal()
    samples_changed = Signal()
    """The taught samples or the hidden exemplars changed, here or in another process."""
    store_changed = Signal()
    """Another collection is in use."""
    pen_changed = Signal()
    drawing_changed = Signal()
    answer_changed = Signal()
    """Also emitted when the selected symbol or `waiting` changes."""
    told = Signal(str)
    """A message for the status bar."""
    warned = Signal(str)
    recovered = Signal()
    """The store can be read again, or a drawing can after one could not."""

    def __init__(
        self,
        parent: QObject | None = None,
        settings: Settings = BEST_ACCURACY,
        collection: str | None = None,
    ) -> None:
        super().__init__(parent)
        self.store = Store(collection=collection)
        self.snapshot = Snapshot()
        self.labels = Labels(self)
        self.setup = Setup(settings, BUILTIN, self.store)
        self.train_path: Path | None = None
        self.pen_width, self.erasing = DEFAULT_PEN_WIDTH, False
        self.drawing = Drawing()
        self.finished: Drawing | None = None
        """A symbol that has just been taught, which the next stroke replaces."""
        self.one_digit = False
        self.history = History(self)
        self.answer = Answer(self.drawing, self.setup)
        self.selected = 0
        self.waiting = True
        """The engine is getting ready, so `answer` may lag behind the drawing."""

        self._requests = self._last_shown = 0
        self._incremental = False
        self.store_problem: str | None = None
        self._read_failed = False
        self._reader, self._rereader, self._watcher = Worker(self), Worker(self), Worker(self)
        self._indexer = Worker(self)
        self._indexed: Setup | None = None
        self._reader.failed.connect(self._fail_to_read)
        self._rereader.failed.connect(self._fail_to_read)
        self.train_loader, self.store_writer = Worker(self), Worker(self)
        self.train_loader.failed.connect(self.warned)
        self.store_writer.failed.connect(self.warned)
        self._busy_timer = QTimer(self, singleShot=True, interval=_BUSY_AFTER_MS)
        self._busy_timer.timeout.connect(self._show_busy)
        self._poll = QTimer(self, interval=_STORE_POLL_MS)
        self._poll.timeout.connect(self.look_at_store)

    def start(self) -> None:
        """Get the engine ready, and begin to watch for other processes' samples."""
        self._request_answer()
        self.look_at_store()
        self._poll.start()

    def stop(self) -> None:
        self._poll.stop()

    @property
    def settings(self) -> Settings:
        return self.setup.settings

    @property
    def is_blank(self) -> bool:
        """Nothing is drawn, or all of it has been erased."""
        erased = self.answer.drawing is self.drawing and not self.answer.symbols
        return self.drawing.is_empty or erased

    @property
    def symbol(self) -> "numbers.Mark | None":
        return self.answer.symbols[self.selected] if self.answer.symbols else None

    @property
    def prediction(self) -> Prediction | None:
        """Of the drawing, or of the selected digit of a number."""
        return self.symbol.prediction if self.symbol else None

    def set_settings(self, settings: Settings) -> None:
        if settings != self.settings:
            self.setup = replace(self.setup, settings=settings)
            self.settings_changed.emit()
            self._request_answer()

    def set_train(self, train: str | Path | Dataset, path: Path | None = None) -> None:
        """Use a data set, or with `BUILTIN` what the collection starts from.

        The next launch opens `path` again.
        """
        self.train_loader.cancel()
        if isinstance(train, Dataset):
            self._use_train(path, train)
        elif train == BUILTIN:
            self._use_train(None, self._own_train)
        else:
            load = partial(open_exemplars, train)
            self.train_loader.run(load, partial(self._use_train, Path(train).absolute()))

    @property
    def _own_train(self) -> str:
        collection = self.snapshot.collection
        return BUILTIN if collection.builtin else f"{TAUGHT}:{collection.name}"

    def _use_train(self, path: Path | None, train: str | Dataset) -> None:
        self.setup, self.train_path = replace(self.setup, train=train), path
        self._update_labels()
        self.train_changed.emit()
        self._request_answer()

    def set_per_label(self, count: int | None) -> None:
        """Use only so many of each label's exemplars; None for all."""
        if count != self.setup.per_label:
            self.setup = replace(self.setup, per_label=count)
            self._use_train(self.train_path, self.setup.train)

    def set_builtin(self, builtin: bool) -> None:
        """Whether the built-in exemplars vote beside this collection's samples."""
        self.set_train(BUILTIN)
        if builtin != self.snapshot.collection.builtin:
            self.change_samples(partial(self.store.collection.set_builtin, builtin))

    def use_store(self, store: Store) -> None:
        """Switch to another collection, with what it starts from."""
        self.store, self.setup = store, replace(self.setup, store=store)
        self.snapshot = replace(self.snapshot, revision=None, counts={})
        self.labels.declare(())
        self.store_changed.emit()
        self.set_train(BUILTIN)
        self.look_at_store()

    def set_pen(self, width: int, erasing: bool) -> None:
        self.pen_width, self.erasing = width, erasing
        self.pen_changed.emit()

    def widen_pen(self, step: int) -> None:
        self.set_pen(min(max(self.pen_width + step, PEN_WIDTHS[0]), PEN_WIDTHS[-1]), self.erasing)

    def show_drawing(self, drawing: Drawing) -> None:
        """Change the pad without an undo step, as a stroke in progress does."""
        if drawing.is_empty or drawing.backdrop is not self.drawing.backdrop:
            self.one_digit = False
            self._last_shown = self._requests  # answers on their way belong to what is gone
            self._show_answer(Answer(Drawing(), self.setup))
        self.drawing = drawing
        self.drawing_changed.emit()
        self._rereader.cancel()
        if not drawing.is_empty:
            self._request_answer(quick=True)

    def put_drawing(self, drawing: Drawing) -> None:
        """Show a drawing that nobody is adding to, and read all of it."""
        self.show_drawing(drawing)
        if self._incremental and not drawing.is_empty:
            read = partial(self.setup.read, drawing, self.one_digit)

            def read_debounced(progress: Progress) -> Answer:
                time.sleep(_DEBOUNCE_SECONDS)
                progress(0, 1)  # the next stroke has cancelled this
                return read()

            self._requests += 1
            self._rereader.run(read_debounced, partial(self._receive_answer, self._requests))

    def edit(self, name: str, after: Drawing, before: Drawing | None = None) -> None:
        """Change the pad as one step that can be undone."""
        show, before = self.put_drawing, before or self.drawing
        self.history.push(Step(name, partial(show, after), partial(show, before)))

    def add_stroke(self, stroke: Stroke, before: Drawing | None = None) -> None:
        before = before or self.drawing
        self.edit("Erase" if stroke.erases else "Stroke", before.with_stroke(stroke), before)

    def clear(self) -> None:
        if not self.drawing.is_empty:
            self.edit("Clear", Drawing())
        self.set_pen(self.pen_width, erasing=False)

    def set_one_digit(self, one_digit: bool) -> None:
        """Read this drawing as one digit, however many marks it seems to hold."""
        self.one_digit = one_digit
        self._request_answer()

    def select(self, position: int) -> None:
        if position < len(self.answer.symbols):
            self.selected = position
            self.answer_changed.emit()

    def select_next(self, step: int) -> None:
        """Go to the next or previous digit of a number, past signs and separators."""
        if digits := self.answer.digits:
            place = digits.index(self.selected) if self.selected in digits else 0
            self.select(digits[(place + step) % len(digits)])

    def _request_answer(self, quick: bool = False) -> None:
        self._requests += 1
        self._rereader.cancel()
        # An incremental read builds on the answer on screen, which must be of an earlier stage.
        goes_on = self.drawing.added_since(self.answer.drawing) is not None
        self._incremental = quick and goes_on and bool(self.drawing.strokes)
        read = partial(self.setup.read, self.drawing, self.one_digit)
        if self._incremental:
            read = partial(read, self.answer)
        self._reader.follow(lambda _: read(), partial(self._receive_answer, self._requests))
        if not self._busy_timer.isActive():
            self._busy_timer.start()

    def _receive_answer(self, request: int, answer: Answer) -> None:
        self.waiting = False
        self._busy_timer.start() if self._reader.busy else self._busy_timer.stop()
        was, self.store_problem = self.store_problem, answer.store_problem
        if self.store_problem and self.store_problem != was:
            self.warned.emit(self.store_problem)
        elif self._read_failed or was != self.store_problem:
            self.recovered.emit()
        self._read_failed = False
        self._show_answer(answer if request > self._last_shown else self.answer)
        self._last_shown = max(request, self._last_shown)
        if answer.setup is self.setup and self._indexed is not self.setup:
            self._indexed = self.setup
            self._indexer.follow(self.setup.speed_up, lambda _: None)

    def _show_answer(self, answer: Answer) -> None:
        was = self.answer
        same = answer.drawing is was.drawing and len(answer.symbols) == len(was.symbols)
        if not same or self.selected not in answer.digits:
            self.selected = answer.first_choice
        self.answer = answer
        self.answer_changed.emit()

    def _fail_to_read(self, message: str) -> None:
        self.waiting, self._read_failed = False, True
        self._show_answer(Answer(Drawing(), self.setup))
        self.warned.emit(message)

    def _show_busy(self) -> None:
        self.waiting = self._reader.busy
        self.answer_changed.emit()

    def save(self, path: Path, write: Callable[[], object], done: str = "Saved") -> None:
        """Tell the user how it went. The file dialog has already asked about overwriting."""
        try:
            write()
        except InputError as error:
            self.warned.emit(str(error))
        else:
            self.told.emit(f"{done} {path}")

    def save_bytes(self, path: Path, content: bytes, done: str = "Saved") -> None:
        self.save(path, partial(write_bytes, path, content), done)

    def change_samples[T](
        self, change: Callable[[], T], done: Callable[[T], None] | None = None
    ) -> None:
        """Write to the store, in order and off the UI thread."""

        def finish(result: T) -> None:
            self.look_at_store()
            if done:
                done(result)

        self.store_writer.queue(lambda _: change(), finish)

    def look_at_store(self) -> None:
        store, snapshot = self.store, self.snapshot
        self._watcher.follow(lambda _: snapshot.refreshed(store), partial(self._note, store))

    def _note(self, store: Store, snapshot: Snapshot | None) -> None:
        if store is not self.store:
            return
        if snapshot is None:
            self.use_store(Store(store.path))
            self.told.emit("That collection is gone, so the default one is in use.")
        elif snapshot.revision != self.snapshot.revision:
            self.snapshot = snapshot
            if isinstance(self.setup.train, str) and self.setup.train != self._own_train:
                self._use_train(None, self._own_train)
            self._update_labels()
            self.samples_changed.emit()
            self._request_answer()

    def _update_labels(self) -> None:
        train = self.setup.train
        given = (
            DIGITS if train == BUILTIN else () if isinstance(train, str) else train.label_counts()
        )
        self.labels.update(given, self.snapshot.counts)
