"""UNIPEN pen strokes, as in the original pendigits."""

import math
import re
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from PIL import Image

from digitpad.arrays import Array, Ink
from digitpad.datasets.dataset import Dataset
from digitpad.datasets.limits import check_samples
from digitpad.datasets.listing import Listing
from digitpad.datasets.members import Member
from digitpad.datasets.sections import Section
from digitpad.ink.raster import rasterise
from digitpad.ink.strokes import Drawing, Stroke
from digitpad.ink.suffixes import IMAGE_SUFFIXES
from digitpad.progress import Progress

_SIGNATURE = re.compile(rb"(?:^|[\r\n])\s?\.PEN_DOWN", re.IGNORECASE)
_SEGMENT = re.compile(r'\S+\s+\S+\s+([0-9]{1,9})(?:-([0-9]{1,9}))?\s[^"]*"(.+)"')
_MAX_COORDINATE = 1e9
_DIGIT_SIZE = 200
_PEN_WIDTH = 16
_PIXELS_SIDE = 32


@dataclass(frozen=True, slots=True)
class Trace:
    """A sample as written."""

    strokes: tuple[Array, ...]
    """Each of shape (points, 2): x and y in tablet units, with y pointing down as on the pad."""

    def drawing(self) -> Drawing:
        """The strokes at the size of a digit drawn on the pad, in its top left corner."""
        points = np.concatenate(self.strokes)
        low, high = points.min(axis=0), points.max(axis=0)
        scale = _DIGIT_SIZE / max(float((high - low).max()), 1e-6)
        offset = _PEN_WIDTH + _DIGIT_SIZE / 2 - (low + high) / 2 * scale
        return Drawing(
            tuple(
                Stroke(
                    tuple((x, y, 1.0) for x, y in (stroke * scale + offset).tolist()), _PEN_WIDTH
                )
                for stroke in self.strokes
            )
        )

    def ink(self) -> Ink:
        side = _DIGIT_SIZE + 2 * _PEN_WIDTH
        return rasterise(self.drawing())[:side, :side]

    def pixels(self) -> Array:
        size = (_PIXELS_SIDE, _PIXELS_SIDE)
        return np.asarray(Image.fromarray(self.ink()).resize(size, Image.Resampling.BOX))


@dataclass
class _Component:
    down: bool
    points: list[tuple[float, float]] = field(default_factory=list)
    fault: str = ""


@dataclass
class _Segment:
    line: int
    label: str
    declared: range
    """The components that it names."""
    position: int
    """How many components came before it in the file."""
    writer: str


def find(listing: Listing) -> list[Section]:
    return [
        Section(member.inside, partial(_read, member))
        for member in listing.members
        if member.plain.suffix not in IMAGE_SUFFIXES and _SIGNATURE.search(member.head)
    ]


def _read(member: Member, progress: Progress) -> Dataset:
    segments, components = _parse(member)
    # Samples cut from a longer file keep their old numbers; their strokes follow them all the same.
    numbered = max((segment.declared.stop for segment in segments), default=0) == len(components)
    numbered = numbered and sum(len(segment.declared) for segment in segments) <= 4 * len(
        components
    )
    ends = [segment.position for segment in segments[1:]] + [len(components)]
    names, labels, traces, writers, damaged = [], [], [], [], []
    for row, (segment, end) in enumerate(zip(segments, ends, strict=False)):
        span = segment.declared if numbered else range(segment.position, end)
        own = components[span.start : span.stop]
        if fault := _fault(segment, own):
            damaged.append(f"{member.name}, {fault}")
            continue
        names.append(f"{member.inside}#{row}")
        labels.append(segment.label)
        traces.append(Trace(tuple(np.array(part.points) for part in own if part.down)))
        writers.append(segment.writer)
    return Dataset.of(names, labels, traces, writers, damaged)


def _fault(segment: _Segment, components: list[_Component]) -> str:
    if not segment.label:
        return f'line {segment.line}: expected .SEGMENT TYPE STROKES QUALITY "LABEL"'
    if fault := next((component.fault for component in components if component.fault), ""):
        return fault
    if len(components) != len(segment.declared) or not any(part.down for part in components):
        return f"line {segment.line}: the sample does not have the strokes that it declares"
    return ""


def _parse(member: Member) -> tuple[list[_Segment], list[_Component]]:
    segments: list[_Segment] = []
    components: list[_Component] = []
    current = None
    writer = ""
    for number, line in enumerate(member.lines(errors="replace"), 1):
        fields = line.split()
        if not fields:
            continue
        keyword = fields[0].upper()
        if keyword[0] != "." or not keyword[1:2].isalpha():
            if current is not None:
                # UNIPEN numbers only the components that hold points.
                if not components or components[-1] is not current:
                    components.append(current)
                _add_point(current, fields, number)
            continue
        current = _Component(keyword == ".PEN_DOWN") if keyword.startswith(".PEN_") else None
        if keyword == ".WRITER_ID":
            writer = " ".join(fields[1:])
        elif keyword == ".SEGMENT":
            match = _SEGMENT.match(line.strip())
            declared = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
            label = match[3] if match else ""
            segments.append(_Segment(number, label, declared, len(components), writer))
            check_samples(len(segments), member.name)
        elif keyword == ".COMMENT" and segments and len(fields) == 4:
            # pendigits: label, writer, serial. Each of its files numbers its own writers from 1.
            own = f"{member.inside.name} {fields[2]}" if fields[1] == segments[-1].label else ""
            segments[-1].writer = writer or own
    return segments, components


def _add_point(component: _Component, fields: list[str], number: int) -> None:
    try:
        x, y = map(float, fields[:2])
    except ValueError:
        x = y = math.nan
    if abs(x) < _MAX_COORDINATE and abs(y) < _MAX_COORDINATE:
        component.points.append((x, -y))
    elif not component.fault:
        component.fault = f"line {number}: expected a point's x and y"
