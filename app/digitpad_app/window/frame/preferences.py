"""What the window remembers between launches. Whatever is damaged falls back to its default."""

import json
from dataclasses import asdict, dataclass, field, fields

from digitpad import InputError
from digitpad.home import config_dir
from digitpad.recognition import BEST_ACCURACY, MAX_K, Settings
from digitpad.store import DEFAULT, checked_text, write_bytes
from digitpad_app.window.kit import theme
from digitpad_app.window.model.session import DEFAULT_PEN_WIDTH, PEN_WIDTHS

FILE_NAME = "window.json"
RECENT_KEPT = 8


@dataclass
class Preferences:
    settings: Settings = BEST_ACCURACY
    train: str = ""
    """The path of the data set that replaces the built-in exemplars."""
    collection: str = DEFAULT
    pen_width: int = DEFAULT_PEN_WIDTH
    theme: str = "system"
    zoom: int = 100
    settings_shown: bool = True
    geometry: str = ""
    recent: list[str] = field(default_factory=list)

    @classmethod
    def load(cls) -> "Preferences":
        loaded = cls()
        try:
            saved = dict(json.loads((config_dir() / FILE_NAME).read_bytes()))
        except (OSError, ValueError, TypeError, RecursionError):
            return loaded
        saved["settings"] = _settings(saved.get("settings"))
        for name in (each.name for each in fields(cls)):
            if type(saved.get(name)) is type(getattr(loaded, name)):
                setattr(loaded, name, saved[name])
        try:
            checked_text(loaded.collection, "name")
        except InputError:
            loaded.collection = DEFAULT
        if loaded.pen_width not in PEN_WIDTHS:
            loaded.pen_width = DEFAULT_PEN_WIDTH
        if loaded.theme not in theme.CHOICES:
            loaded.theme = cls.theme
        if loaded.zoom not in theme.ZOOMS:
            loaded.zoom = cls.zoom
        loaded.recent = [path for path in loaded.recent if isinstance(path, str)][:RECENT_KEPT]
        return loaded

    def save(self) -> None:
        write_bytes(config_dir() / FILE_NAME, json.dumps(asdict(self), indent=1).encode())

    def remember(self, path: str) -> None:
        self.recent = [path, *(other for other in self.recent if other != path)][:RECENT_KEPT]


def _settings(saved: object) -> Settings:
    try:
        settings = Settings(**saved) if isinstance(saved, dict) else BEST_ACCURACY
    except (InputError, TypeError, OverflowError):
        return BEST_ACCURACY
    return settings if settings.k <= MAX_K and isinstance(settings.taught, bool) else BEST_ACCURACY
