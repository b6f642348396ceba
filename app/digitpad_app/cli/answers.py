"""How one answer is written for a person, a program and a spreadsheet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import batched
from shutil import get_terminal_size
from typing import TYPE_CHECKING, Any

from digitpad import Prediction
from digitpad.arrays import SIDE, Bitmap
from digitpad.prediction import Neighbour, Verdict
from digitpad_app.cli.output import coloured, plain
from digitpad_app.wording import percent, plural

if TYPE_CHECKING:
    from digitpad import Reading
    from digitpad.numbers import Number


_PLACE, _SIDES = ("table", "row", "column"), ("left", "top", "right", "bottom")
NUMBER_COLUMNS = ("text", "confidence", "unsure", "line", *_PLACE, *_SIDES)

_COLOURS = {Verdict.SURE: "green", Verdict.UNSURE: "yellow", Verdict.NOT_A_DIGIT: "red"}
_HALF_BLOCKS = {(False, False): " ", (True, False): "▀", (False, True): "▄", (True, True): "█"}


@dataclass(frozen=True)
class Wording[T]:
    sentence: Callable[[T], str]
    record: Callable[[T], dict[str, Any]]
    columns: tuple[str, ...]
    """The record's fields that go into CSV."""
    rows: Callable[[T], list[dict[str, Any]]] = lambda _: [{}]
    """For each CSV row of an answer, the fields in which it differs from the record."""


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
    notes = [coloured(doubt, "yellow") for doubt in _doubts(reading)]
    if reading.turned:
        notes.append(f"(turned {reading.turned} degrees clockwise)")
    if len(lines) > 1:
        return "".join(f"\n  {line}" for line in lines + notes)
    return "  ".join((lines or [Verdict.BLANK.value]) + notes)


def _doubts(reading: "Reading") -> list[str]:
    if len(reading.numbers) == 1:
        places = [str(place) for place, mark in enumerate(reading.marks, 1) if mark.unsure]
        named = [f"mark {', '.join(places)}"] if places else []
    else:
        named = [f"{plain(n.text)} in line {n.line + 1}" for n in reading.numbers if n.unsure]
    empty = sum(
        unsure and not text
        for table in reading.tables
        for row in zip(table.cells, table.unsure, strict=True)
        for text, unsure in zip(*row, strict=True)
    )
    named += [plural(empty, "empty cell")] if empty else []
    if named:
        return [f"unsure of {', '.join(named)}"]
    return ["unsure: writing may have been missed"] if reading.unsure else []


def reading_record(reading: "Reading") -> dict[str, Any]:
    return {
        "text": reading.text,
        "unsure": reading.unsure,
        "numbers": list(map(_number_record, reading.numbers)),
        "tables": [{"box": t.box, "cells": t.cells, "unsure": t.unsure} for t in reading.tables],
        "turned": reading.turned,
    }


def number_rows(reading: "Reading") -> list[dict[str, Any]]:
    """For `NUMBER_COLUMNS`. A page without numbers keeps a row, with the page's own flag."""
    return [
        _number_record(number)
        | dict(zip(_SIDES, number.box, strict=True))
        | dict(zip(_PLACE, [index + 1 for index in number.cell or ()], strict=False))
        for number in reading.numbers
    ] or [{}]


def _number_record(number: "Number") -> dict[str, Any]:
    return {
        "text": number.text,
        "confidence": round(number.confidence, 6),
        "unsure": number.unsure,
        "line": number.line,
        "box": number.box,
    }


def drawn(prediction: Prediction, unit: str) -> str:
    """The bitmap that the engine saw, then its neighbours, as many abreast as fit."""
    tiles = [_tile(prediction.bitmap, ["what it sees", ""])] + [
        _tile(near.bitmap, [f"{near.label} at {near.distance:.4g} {unit}", _origin(near)])
        for near in prediction.neighbours
    ]
    abreast = max(1, get_terminal_size().columns // (SIDE + 3))
    return "\n".join(
        " ".join(pieces).rstrip()
        for row in batched(tiles, abreast, strict=False)
        for pieces in zip(*row, strict=True)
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
