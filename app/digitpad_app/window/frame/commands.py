"""The one table of what can be done. Menus, buttons, keys and the shortcut sheet come from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from digitpad_app.window.frame import about
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.data_sets import choose_data_set
from digitpad_app.window.kit.dialogs import ask_label

if TYPE_CHECKING:
    from digitpad_app.window.frame.main_window import MainWindow

    Question = Callable[[MainWindow], bool]

_Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    run: Callable[["MainWindow"], object]
    keys: tuple[str | _Key, ...] = ()
    help: str = ""
    enabled: "Question" = lambda _: True
    checked: "Question | None" = None
    short: str = ""
    """The text on a button, where it differs."""
    pad_only: bool = False
    """Its keys work only while the pad has the focus, since lists and buttons need them too."""


def _has_ink(window: "MainWindow") -> bool:
    return not window.session.drawing.is_empty


def _shows_pad(window: "MainWindow") -> bool:
    return window.pages.current.has_pad


def _can_teach(window: "MainWindow") -> bool:
    return _shows_pad(window) and _has_ink(window) and not window.draw.round.wanted


def _is_number(window: "MainWindow") -> bool:
    return len(window.session.answer.symbols) > 1


def _has_page(window: "MainWindow", step: int) -> bool:
    page = window.draw.documents.page
    return _shows_pad(window) and page is not None and 0 <= page.number + step < page.count


def _theme(choice: str) -> Command:
    return Command(
        f"theme_{choice}",
        f"{choice.capitalize()} theme",
        lambda w: w.set_theme(choice),
        checked=lambda w: w.preferences.theme == choice,
    )


# fmt: off
MENUS: dict[str, list[list[Command]]] = {
    "&File": [
        [
            Command("open", "&Open image…", lambda w: w.opener.choose_image(), (_Key.Open,)),
            Command("open_folder", "Open &folder…", lambda w: w.opener.choose_folder(),
                    ("Ctrl+Shift+O",), "Read every image in a folder into a table."),
        ],
        [
            Command("set_file", "Use a &data set as exemplars…",
                    lambda w: choose_data_set(w, w.session, folder=False)),
            Command("set_folder", "Use a &labelled folder as exemplars…",
                    lambda w: choose_data_set(w, w.session, folder=True)),
        ],
        [
            Command("save", "&Save drawing as PNG…", lambda w: w.draw.documents.ask_save_drawing(w),
                    (_Key.Save,), enabled=_has_ink),
            Command("save_bitmap", "Save &bitmap as 32x32 text…",
                    lambda w: w.draw.documents.ask_save_bitmap(w), ("Ctrl+Shift+S",),
                    enabled=lambda w: w.session.prediction is not None),
        ],
        [Command("quit", "&Quit", lambda w: w.close(), ("Ctrl+Q",))],
    ],
    "&Edit": [
        [
            Command("undo", "&Undo", lambda w: w.pages.history.undo(), (_Key.Undo,),
                    "Take back the last step.", lambda w: bool(w.pages.history.done), short="Undo"),
            Command("redo", "&Redo", lambda w: w.pages.history.redo(), ("Ctrl+Shift+Z", "Ctrl+Y"),
                    "Do it again.", lambda w: bool(w.pages.history.undone), short="Redo"),
        ],
        [
            Command("copy", "&Copy answer", lambda w: w.copy_answer(), (_Key.Copy,),
                    enabled=lambda w: _shows_pad(w) and bool(w.session.answer.text)),
            Command("paste", "&Paste image", lambda w: w.opener.paste(), (_Key.Paste,)),
            Command("clear", "C&lear", lambda w: w.session.clear(), ("Delete", "Backspace", "Esc"),
                    "Empty the pad.", lambda w: _shows_pad(w) and _has_ink(w)),
        ],
        [
            Command("pen", "Pe&n", lambda w: w.session.set_pen(w.session.pen_width, False), ("P",),
                    "Draw.", _shows_pad, lambda w: not w.session.erasing),
            Command("eraser", "&Eraser", lambda w: w.session.set_pen(w.session.pen_width, True),
                    ("E",), "Rub out. A stylus's eraser end does too.", _shows_pad,
                    lambda w: w.session.erasing),
            Command("thinner", "&Thinner pen", lambda w: w.session.widen_pen(-2), ("[",),
                    enabled=_shows_pad),
            Command("thicker", "Thic&ker pen", lambda w: w.session.widen_pen(2), ("]",),
                    enabled=_shows_pad),
        ],
    ],
    "&View": [
        [
            Command("digit_back", "&Previous digit", lambda w: w.session.select_next(-1), ("Left",),
                    enabled=_is_number, pad_only=True),
            Command("digit_on", "&Next digit", lambda w: w.session.select_next(1), ("Right",),
                    enabled=_is_number, pad_only=True),
            Command("one_digit", "Read as &one digit",
                    lambda w: w.session.set_one_digit(not w.session.one_digit), (),
                    "Treat all the ink as a single digit, if it was split by mistake.",
                    lambda w: _is_number(w) or w.session.one_digit, lambda w: w.session.one_digit),
        ],
        [
            Command("page_back", "Previous p&age", lambda w: w.draw.documents.turn(-1), ("PgUp",),
                    enabled=lambda w: _has_page(w, -1), short="Back"),
            Command("page_on", "Next pa&ge", lambda w: w.draw.documents.turn(1), ("PgDown",),
                    enabled=lambda w: _has_page(w, 1), short="Next"),
        ],
        [
            Command("settings", "&Settings", lambda w: w.toggle_settings(), ("Ctrl+,",),
                    "Show or hide k, the metric and the vote.",
                    lambda w: w.pages.current.has_settings, lambda w: w.preferences.settings_shown),
        ],
        [_theme(choice) for choice in theme.CHOICES],
    ],
    "&Teach": [
        [
            Command("teach_as", "Teach &as…",
                    lambda w: ask_label(w, "Teach", "Teach", w.draw.teacher.teach), ("Ctrl+T",),
                    "Keep the drawing under any label.", _can_teach),
            Command("round", "&Guided round…", lambda w: w.propose_round(), ("Ctrl+G",),
                    "Write each digit a few times, and see what that gains.",
                    lambda w: not w.draw.round.wanted),
            Command("round_next", "&Next digit of the round", lambda w: w.draw.round.keep(),
                    ("Return", "Enter"), pad_only=True,
                    enabled=lambda w: _shows_pad(w) and bool(w.draw.round.wanted)),
        ],
        [
            Command("export", "&Export my samples…", lambda w: w.exchange.ask_to_export(),
                    help="Save the samples that you have taught.", short="Export…"),
            Command("import_file", "&Import samples from a file…",
                    lambda w: w.exchange.ask_to_import(folder=False),
                    help="Add a .npz, a zip or another data set. The Teach menu imports folders.",
                    short="Import…"),
            Command("import_folder", "Import samples from a f&older…",
                    lambda w: w.exchange.ask_to_import(folder=True)),
        ],
        [
            Command("forget_all", "&Forget all…", lambda w: w.exchange.ask_to_forget_all(),
                    help="Delete every taught sample. It asks first.", short="Forget all…"),
        ],
    ],
    "&Help": [
        [
            Command("shortcuts", "&Keyboard shortcuts",
                    lambda w: about.show_shortcuts(w, w.menus.actions.values()), ("F1",)),
            Command("desktop_entry", "Add to the applications &menu",
                    lambda w: about.add_desktop_entry(w.session), enabled=lambda _: about.ON_LINUX),
            Command("about", "&About digitpad", about.show_about),
        ],
    ],
}
# fmt: on
