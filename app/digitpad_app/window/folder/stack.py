"""The pages that are open, with the user's edits. The tab's widgets observe it."""

from collections import defaultdict, deque
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from digitpad import InputError
from digitpad.ink import Box
from digitpad.progress import Progress
from digitpad.sheets import (
    TURN,
    Entry,
    Method,
    Page,
    PageReader,
    Sheet,
    edit_name,
    on_all_cores,
    turn_of,
    with_edits,
)
from digitpad.store import Corrections, Edits, PageKey
from digitpad_app.window.model.engine import Setup
from digitpad_app.window.model.history import History, Step
from digitpad_app.window.model.session import Session
from digitpad_app.window.model.tasks import Worker

if TYPE_CHECKING:
    from digitpad.finder import Writing

_COLLECT_MS = 100


@dataclass(frozen=True)
class Options:
    """All that a page's reading depends on, apart from its turn."""

    setup: Setup
    revision: str | None
    """Of the taught samples."""
    region: Box | None = None
    expect: str | None = None

    def method(self) -> Method:
        setup = self.setup
        recognizer = setup.shared_recognizer()
        return Method(recognizer, self.region, self.expect, recognizer.has_no_numbers())


class Item(NamedTuple):
    page: Page
    options: Options
    sheet: Sheet
    """With the edits."""
    left: int
    """How many doubtful entries the user has not yet checked."""
    checked: int


class Stack(QObject):
    cleared = Signal()
    added = Signal()
    changed = Signal(list)
    """The places in `items` that have been edited or read again."""
    edited = Signal(int, str)
    """An item's place and the edit's name, also after undo."""
    state_changed = Signal()

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self.paths: list[Path] = []
        self.items: list[Item] = []
        self.options = Options(session.setup, session.snapshot.revision)
        self.finished = False
        """Every page has been read, and not only those before a Cancel."""
        self.unsaved: set[PageKey] = set()
        """Pages whose edits are neither on the disk nor exported, so closing would lose them."""
        self.history = History(self)
        self.pages = PageReader()
        self.reader, self.rereader = Worker(self), Worker(self)
        self._corrections = Corrections()
        self._typed: dict[PageKey, Edits] = {}  # in this window, so newer than a page's own
        self._places: dict[PageKey, list[int]] = defaultdict(list)
        # Filled by the jobs, so that a cancelled one leaves what it has done.
        self._arrived: deque[tuple[Page, Options]] = deque()
        self._reread: deque[tuple[int, Page, Options]] = deque()
        self._timer = QTimer(self, interval=_COLLECT_MS)
        self._timer.timeout.connect(self._collect)
        for worker in (self.reader, self.rereader):
            worker.busy_changed.connect(self._collect)
            worker.failed.connect(session.warned)

    @property
    def busy(self) -> bool:
        return self.reader.busy or self.rereader.busy

    def open(self, paths: list[Path], known: "Writing | None" = None) -> None:
        if paths != self.paths:
            self.history.clear()
            self.options = replace(self.options, region=None, expect=None)
        self.paths, self.items, self.finished = paths, [], False
        self._places.clear()
        self._arrived, self._reread, self.pages = deque(), deque(), PageReader()
        arrived, pages, problems = self._arrived, self.pages, set[str]()
        self.cleared.emit()
        self.follow_session()

        def read(progress: Progress) -> None:
            for page in pages.search(paths, progress, problems.add, known):
                options = self.options
                turn = turn_of(self._edits(page))
                arrived.append((pages.read(page, options.method, turn), options))

        def finish(_: None) -> None:
            self.finished = True
            for problem in problems:
                self._session.warned.emit(problem)
            self._collect()

        self.reader.run(read, finish)
        self.rereader.cancel()
        self._collect()

    def follow_session(self, first: int = 0) -> None:
        session = self._session
        self.use(
            replace(self.options, setup=session.setup, revision=session.snapshot.revision), first
        )

    def use(self, options: Options, first: int = 0) -> None:
        """Read every page again, from the item `first` on and round to it."""
        if options != self.options:
            self.options = options
            self._read_again(first)

    def _is_stale(self, item: Item) -> bool:
        return item.options != self.options or item.page.turn != turn_of(self._edits(item.page))

    def _read_again(self, first: int) -> None:
        order = (*range(first, len(self.items)), *range(min(first, len(self.items))))
        stale = [(n, self.items[n].page) for n in order if self._is_stale(self.items[n])]
        options, pages = self.options, self.pages
        done = self._reread = deque()  # an earlier job's late results go nowhere

        def read(progress: Progress) -> None:
            def read_one(count: int) -> None:
                progress(count, len(stale))
                place, page = stale[count]
                turn = turn_of(self._edits(page))
                done.append((place, pages.read(page, options.method, turn), options))

            on_all_cores(read_one, len(stale))

        self.rereader.run(read, lambda _: None) if stale else self.rereader.cancel()

    def _collect(self) -> None:
        reread, start = [], len(self.items)
        while self._reread:
            place, page, options = self._reread.popleft()
            self.items[place] = self._item(page, options)
            reread.append(place)
        if reread:
            self.changed.emit(reread)
        for _ in range(len(self._arrived)):
            page, options = self._arrived.popleft()
            self._places[page.key].append(len(self.items))
            self.items.append(self._item(page, options))
        if new := self.items[start:]:
            self.added.emit()
            if any(map(self._is_stale, new)):  # the options changed while it was being read
                self._read_again(0)
        self._timer.start() if self.busy else self._timer.stop()
        self.state_changed.emit()

    def _edits(self, page: Page) -> Edits:
        return page.saved | self._typed.get(page.key, {})

    def _item(self, page: Page, options: Options) -> Item:
        sheet = with_edits(page.sheet, self._edits(page))
        left = sum(entry.doubtful for entry in sheet.entries)
        flagged = sum(entry.unsure for entry in (*sheet.entries, *sheet.removed))
        return Item(page, options, sheet, left, flagged - left)

    def name_of(self, place: int, entry: Entry) -> str:
        return edit_name(self.items[place].sheet, entry)

    def turn(self, place: int, degrees: int) -> None:
        page = self.items[place].page
        asked = turn_of(self._edits(page))
        now = page.sheet.turned if asked is None else asked
        self.edit(place, TURN, (now + degrees) % 360, "Turn")

    def edit(self, place: int, name: str, value: str | int | None, step: str) -> None:
        """One step that can be undone. A value of None puts back what was read."""
        page = self.items[place].page
        before, put = self._edits(page).get(name), partial(self._put, place, page.key, name)
        if value != before:
            self.history.push(Step(step, partial(put, value), partial(put, before)))

    def _put(self, place: int, key: PageKey, name: str, value: object) -> None:
        self._typed[key] = self._typed.get(key, {}) | {name: value}
        self._save(key, name)
        places = self._places[key]  # copies of one file share their edits
        for each in places:
            self.items[each] = self._item(*self.items[each][:2])
        if places:
            place = place if place in places else places[0]
            self.changed.emit(places)
            self.edited.emit(place, name)
            if name == TURN:
                self._read_again(place)
        self.state_changed.emit()

    def _save(self, key: PageKey, name: str) -> None:
        edits = self._typed[key] if key in self.unsaved else {name: self._typed[key][name]}

        def save(_: Progress) -> str | None:
            try:
                self._corrections.update(key, edits)
            except InputError as error:
                return str(error)
            return None

        def done(problem: str | None) -> None:
            if problem:
                self.unsaved.add(key)
                self._session.warned.emit(f"{problem}. Export the table to keep them.")
            elif edits == self._typed[key]:
                self.unsaved.discard(key)

        self._session.store_writer.queue(save, done)  # the window waits for it before closing
