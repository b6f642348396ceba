"""How one answer is written for a person, a program and a spreadsheet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from shutil import get_terminal_size
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from digitpad import Prediction
from digitpad.arrays import SIDE, Bitmap
from digitpad.prediction import Neighbour, Verdict
from digitpad_app.cli.output import coloured, plain
from digitpad_app.wording import percent

if TYPE_CHECKING:
    from digitpad import Reading

T = TypeVar("T")

_COLOURS = {Verdict.SURE: "green", Verdict.UNSURE: "yellow", Verdict.NOT_A_DIGIT: "red"}
_HALF_BLOCKS = {(False, False): " ", (True, False): "▀", (False, True): "▄", (True, True): "█"}


@dataclass(frozen=True)
class Wording(Generic[T]):
    sentence: Callable[[T], str]
    record: Callable[[T], dict[str, Any]]
    columns: tuple[str, ...]
    """The record's fields that go into CSV."""


def prediction_sentence(prediction: Prediction) -> str:
    digit, verdict = plain(prediction.digit or ""), prediction.verdict
    word = coloured(verdict.value, _COLOURS.get(verdict))
    if verdict is Verdict.BLANK:
        return word
    if verdict is Verdict.NOT_A_DIGIT:
        sentence = f"{word} (nearest to {digit})"
    else:
        sentence = f"{coloured(digit, bold=True)}  {word}, {percent(prediction.confidence)}"
        if verdict is Verdict.UNSURE and prediction.runner_up and not prediction.several:
            sentence += f"; could be {plain(prediction.runner_up)}"
    if prediction.several:
        sentence += "; this looks like several digits, so try `digitpad read`"
    return sentence


def prediction_record(prediction: Prediction) -> dict[str, Any]:
    return {
        "digit": prediction.digit,
        "verdict": prediction.verdict.value,
        "confidence": round(prediction.confidence, 6),
        "neighbours": [
            {"id": near.id, "label": near.label, "distance": near.distance, "source": near.source}
            | ({"scale": near.scale} if near.scale != 1 else {})
            for near in prediction.neighbours
        ],
        "runner_up": prediction.runner_up,
        "several": prediction.several,
    }


def reading_sentence(reading: "Reading") -> str:
    lines = [coloured(plain(line), bold=True) for line in reading.text.splitlines()]
    text = "".join(f"\n  {line}" for line in lines) if len(lines) > 1 else "".join(lines)
    doubts = [str(place) for place, mark in enumerate(reading.marks, 1) if mark.unsure]
    doubt = coloured(f"  unsure of mark {', '.join(doubts)}", "yellow") if doubts else ""
    return (text or Verdict.BLANK.value) + doubt


def reading_record(reading: "Reading") -> dict[str, Any]:
    return {"text": reading.text, "unsure": reading.unsure}


def drawn(prediction: Prediction, unit: str) -> str:
    """The bitmap that the engine saw, then its neighbours, as many abreast as fit."""
    tiles = [_tile(prediction.bitmap, ["what it sees", ""])] + [
        _tile(near.bitmap, [f"{near.label} at {near.distance:.4g} {unit}", _origin(near)])
        for near in prediction.neighbours
    ]
    abreast = max(1, get_terminal_size().columns // (SIDE + 3))
    return "\n".join(
        " ".join(pieces).rstrip()
        for start in range(0, len(tiles), abreast)
        for pieces in zip(*tiles[start : start + abreast], strict=True)
    )


def _origin(near: Neighbour) -> str:
    scaled = f" \u00d7{near.scale:g}" if near.scale != 1 else ""
    return f"{near.source}{scaled} {near.id}"


def _tile(bitmap: Bitmap, captions: Sequence[str]) -> list[str]:
    rows = bitmap.tolist()
    lines = [
        "│" + "".join(_HALF_BLOCKS[pair] for pair in zip(upper, lower, strict=True)) + "│"
        for upper, lower in zip(rows[::2], rows[1::2], strict=True)
    ]
    under = [f" {plain(caption)[:SIDE]:<{SIDE}} " for caption in captions]
    return [f"┌{'─' * SIDE}┐", *lines, f"└{'─' * SIDE}┘", *under]
