"""The tutorial's steps: the text that Help shows, and what each step's button sets up."""

import re
from dataclasses import dataclass, replace

from digitpad.lab.options import Options
from digitpad.lab.playground.rule import Rule
from digitpad.recognition.settings import Settings
from digitpad_assets import FOLDER

_HAMMING = Settings(metric="hamming")


@dataclass(frozen=True)
class InPlayground:
    points: str
    """An example's name, or a table's."""
    rule: Rule
    noise: float = 1.0
    columns: tuple[int, int] = (0, 1)


@dataclass(frozen=True)
class OnMap:
    settings: Settings


@dataclass(frozen=True)
class InEvaluate:
    experiment: str
    data: str
    options: Options
    against_builtin: bool = False


type Setup = InPlayground | OnMap | InEvaluate

_TWO_METRICS = Options(_HAMMING, metrics=("hamming", "hog"), samples=3000)
SETUPS: dict[str, Setup] = {
    "Vote in the plane": InPlayground("Two blobs", Rule()),
    "Overfit": InPlayground("XOR", Rule(k=1), noise=2.0),
    "Draw a line instead": InPlayground("Rings", Rule("linear")),
    "Mind the units": InPlayground("wine", Rule(), columns=(6, 12)),
    "Scale the features": InEvaluate(
        "scaling", "wine", Options(Settings(metric="euclidean", vote="majority"))
    ),
    "See the digits as points": OnMap(Settings()),
    "Look at the errors": InEvaluate("confusion", "uci-digits", Options(_HAMMING), True),
    "Choose k and a metric": InEvaluate("tune", "builtin", _TWO_METRICS),
    "Add samples": InEvaluate("curve", "builtin", _TWO_METRICS),
    "Normalise": InEvaluate("robustness", "builtin", Options(_HAMMING, metrics=("hamming",))),
    "Compare with other models": InEvaluate(
        "compare", "builtin", replace(_TWO_METRICS, settings=Settings(metric="hog"), metrics=())
    ),
    "Keep less": InEvaluate("condense", "builtin", Options(_HAMMING, samples=6000)),
}
"""By the step's title."""


@dataclass(frozen=True)
class Step:
    title: str
    text: str
    """Markdown."""
    setup: Setup


def steps() -> list[Step]:
    text = (FOLDER / "tutorial.md").read_text("utf-8")
    _, *parts = re.split(r"^## [0-9]+\. (.*)$", text, flags=re.MULTILINE)
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return [Step(title, body.strip(), SETUPS[title]) for title, body in pairs]
