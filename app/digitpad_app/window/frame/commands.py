"""The one table of what can be done. Menus, buttons, keys and the shortcut sheet come from it."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QKeySequence

from digitpad.plots import FORMATS
from digitpad_app.window.draw.tab import DrawTab
from digitpad_app.window.exemplars.collections import Collections
from digitpad_app.window.exemplars.exchange import Exchange
from digitpad_app.window.frame import about
from digitpad_app.window.frame.appearance import Appearance
from digitpad_app.window.frame.menus import Command, Table
from digitpad_app.window.frame.opener import Opener
from digitpad_app.window.frame.pages import DRAW, Pages
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.data_sets import choose_data_set
from digitpad_app.window.kit.export import ask_save_figure
from digitpad_app.window.model.session import Session

_Key = QKeySequence.StandardKey


def command_table(
    session: Session,
    pages: Pages,
    opener: Opener,
    exchange: Exchange,
    collections: Collections,
    appearance: Appearance,
) -> Table:
    draw: DrawTab = pages.page_widget(DRAW)
    window, documents, histories = pages.window(), draw.documents, pages.histories

    def shows_pad() -> bool:
        return pages.current.has_pad

    def shows_ink() -> bool:
        return shows_pad() and not session.drawing.is_empty

    def is_number() -> bool:
        return len(session.answer.symbols) > 1

    def propose_round() -> None:
        pages.turn_to(DRAW)
        draw.round.propose()

    def tutorial() -> None:
        from digitpad_app.window.frame.tutorial import show_tutorial  # not at launch

        show_tutorial(window, session, pages)

    def save_answer(format: str) -> None:
        if prediction := session.prediction:
            used = session.answer.setup.settings
            caption = f"k = {used.k}, {used.metric} metric, {used.vote} vote."
            figure = replace(prediction.figure(), caption=caption)
            ask_save_figure(window, session, figure, f"answer.{format}")

    # fmt: off
    table: Table = {}
    table["&File"] = [
        [
            Command("open", "&Open image or PDF…", opener.choose_image, (_Key.Open,)),
            Command("open_folder", "Open &folder…", opener.choose_folder, ("Ctrl+Shift+O",),
                    "Read every image in a folder into a table."),
            opener.recent,
        ],
        [
            Command("set_file", "Use a &data set as exemplars…",
                    partial(choose_data_set, window, session, folder=False)),
            Command("set_folder", "Use a &labelled folder as exemplars…",
                    partial(choose_data_set, window, session, folder=True)),
        ],
        [
            Command("save", "&Save drawing as PNG…", partial(documents.ask_save_drawing, window),
                    (_Key.Save,), enabled=lambda: not session.drawing.is_empty),
            Command("save_bitmap", "Save &bitmap as 32x32 text…",
                    partial(documents.ask_save_bitmap, window), ("Ctrl+Shift+S",),
                    enabled=lambda: session.prediction),
        ],
        [
            Command(f"answer_{format}", f"Export the answer as {format.upper()}…",
                    partial(save_answer, format), enabled=lambda: session.prediction,
                    help="The bitmap with its neighbours, for a slide.")
            for format in FORMATS
        ],
        [Command("quit", "&Quit", window.close, ("Ctrl+Q",))],
    ]
    table["&Edit"] = [
        [
            Command("undo", "&Undo", histories.undo, (_Key.Undo,), "Take back the last step.",
                    histories.canUndo),
            Command("redo", "&Redo", histories.redo, ("Ctrl+Shift+Z", "Ctrl+Y"), "Do it again.",
                    histories.canRedo),
        ],
        [
            Command("copy", "&Copy answer", documents.copy_answer, (_Key.Copy,),
                    enabled=lambda: shows_pad() and session.answer.text),
            Command("paste", "&Paste image", opener.paste, (_Key.Paste,)),
            Command("clear", "C&lear", session.clear, ("Delete", "Backspace", "Esc"),
                    "Empty the pad.", shows_ink),
        ],
        [
            Command("pen", "Pe&n", lambda: session.set_pen(session.pen_width, False), ("P",),
                    "Draw.", shows_pad, lambda: not session.erasing),
            Command("eraser", "&Eraser", lambda: session.set_pen(session.pen_width, True), ("E",),
                    "Rub out. A stylus's eraser end does too.", shows_pad, lambda: session.erasing),
            Command("thinner", "&Thinner pen", partial(session.widen_pen, -2), ("[",),
                    enabled=shows_pad),
            Command("thicker", "Thic&ker pen", partial(session.widen_pen, 2), ("]",),
                    enabled=shows_pad),
        ],
    ]
    table["&View"] = [
        [
            Command("digit_back", "&Previous digit", partial(session.select_next, -1), ("Left",),
                    enabled=is_number, scope=draw.pad),
            Command("digit_on", "&Next digit", partial(session.select_next, 1), ("Right",),
                    enabled=is_number, scope=draw.pad),
            Command("one_digit", "Read as &one digit",
                    lambda: session.set_one_digit(not session.one_digit), (),
                    "Treat all the ink as a single digit, if it was split by mistake.",
                    lambda: is_number() or session.one_digit, lambda: session.one_digit),
        ],
        [
            Command("page_back", "Previous p&age", partial(documents.turn, -1), ("PgUp",),
                    enabled=lambda: shows_pad() and documents.can_turn(-1), short="Back"),
            Command("page_on", "Next pa&ge", partial(documents.turn, 1), ("PgDown",),
                    enabled=lambda: shows_pad() and documents.can_turn(1), short="Next"),
        ],
        [
            Command("settings", "&Settings", appearance.toggle_settings, ("Ctrl+,",),
                    "Show or hide k, the metric and the vote.", lambda: pages.current.has_settings,
                    lambda: appearance.preferences.settings_shown),
        ],
        [
            Command("zoom_in", "Zoom &in", partial(appearance.zoom, 1), ("Ctrl++", "Ctrl+=")),
            Command("zoom_out", "Zoom o&ut", partial(appearance.zoom, -1), ("Ctrl+-",)),
            Command("zoom_reset", "Normal si&ze", partial(appearance.zoom, 0), ("Ctrl+0",)),
        ],
        [
            Command(f"theme_{name}", f"{name.capitalize()} theme",
                    partial(appearance.set_theme, name), checked=partial(appearance.is_theme, name))
            for name in theme.CHOICES
        ],
    ]
    table["&Teach"] = [
        [
            Command("teach_as", "Teach &as…", draw.ask_new_label, ("Ctrl+T",),
                    "Keep the drawing under any label.",
                    lambda: shows_pad() and not draw.round.wanted),
            Command("round", "&Guided round…", propose_round, ("Ctrl+G",),
                    "Write each label a few times, and see what that gains.",
                    lambda: not draw.round.wanted),
            Command("round_next", "&Next in the round", draw.round.keep, ("Return", "Enter"),
                    enabled=lambda: shows_pad() and draw.round.wanted, scope=draw.pad),
        ],
        [
            Command("collection_new", "New &collection…", collections.ask_new, (_Key.New,)),
            Command("collection_open", "O&pen a collection…", collections.ask_to_open),
            Command("collection_rename", "&Rename this collection…", collections.ask_to_rename),
            Command("collection_delete", "&Delete this collection…", collections.ask_to_delete),
        ],
        [
            Command("export", "&Export this collection…", exchange.ask_to_export,
                    help="Save the samples that you have taught.", short="Export…"),
            Command("import_file", "&Import samples from a file…",
                    partial(exchange.ask_to_import, folder=False), short="Import…",
                    help="Add a .npz, a zip or another data set. The Teach menu imports folders."),
            Command("import_folder", "Import samples from a f&older…",
                    partial(exchange.ask_to_import, folder=True)),
        ],
        [
            Command("forget_all", "&Forget all…", exchange.ask_to_forget_all,
                    help="Delete every collection. It asks first.", short="Forget all…"),
        ],
    ]
    table["&Help"] = [
        [
            Command("tutorial", "&Tutorial", tutorial, (),
                    "Twelve experiments on how nearest neighbours work."),
            Command("shortcuts", "&Keyboard shortcuts",
                    partial(about.show_shortcuts, window, table), ("F1",)),
            Command("desktop_entry", "Add to the applications &menu",
                    partial(about.add_desktop_entry, session), enabled=lambda: about.ON_LINUX),
            Command("about", "&About digitpad", partial(about.show_about, window)),
        ],
    ]
    # fmt: on
    return table
