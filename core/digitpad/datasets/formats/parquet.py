"""Parquet: a plain table, or image files and their labels as Hugging Face stores them."""

import io
import json
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from digitpad.datasets.dataset import Dataset
from digitpad.datasets.formats.image_files import LabelledFile, read_files
from digitpad.datasets.in_memory import as_label
from digitpad.datasets.limits import check_cells
from digitpad.datasets.listing import Listing
from digitpad.datasets.members import Member
from digitpad.datasets.sections import ChooseLabel, Section, Unlabelled
from digitpad.errors import InputError
from digitpad.progress import Progress

_LABEL_NAMES = ("label", "labels", "fine_label", "class", "digit", "character", "target")


def find(listing: Listing) -> list[Section]:
    members = [member for member in listing.members if member.plain.suffix == ".parquet"]
    return [Section(member.inside, partial(_read, member, listing)) for member in members]


def _read(member: Member, listing: Listing, progress: Progress) -> Dataset:
    import pandas as pd

    from digitpad.datasets.cells import Cells
    from digitpad.datasets.tabular import as_samples

    columns = _columns(member)
    images = next((name for name, cells in columns.items() if _holds_files(cells)), None)
    if images is not None:
        return _images(member, columns, images, listing.label, progress)
    frame = pd.concat([_frame(name, cells, member) for name, cells in columns.items()], axis=1)
    rows = frame.set_axis(frame.index + 1)
    table = Cells.of_frames(member.name, list(frame.columns), [rows], rows.shape)
    return as_samples(table, member, listing)


def _columns(member: Member) -> dict[str, Any]:
    """Each column's cells, with class numbers turned into the names that the file gives them."""
    from arro3.core import DataType
    from arro3.io import read_parquet

    def cells(column: Any) -> Any:
        plain = DataType.is_numeric(column.type) and not column.null_count
        return column.to_numpy() if plain else column.to_pylist()

    data = member.read()
    try:
        reader = read_parquet(io.BytesIO(data))
        about = json.loads(reader.schema.metadata_str.get("huggingface", "{}"))
        features = about.get("info", {}).get("features", {})
        parts: dict[str, list[Any]] = {name: [] for name in reader.schema.names}
        count = 0
        for batch in reader:
            count += batch.num_rows
            check_cells(count, len(parts), member.name)
            for name, kept in parts.items():
                kept.extend(cells(batch[name]))
        for name, kept in parts.items():
            if names := dict(enumerate(features.get(name, {}).get("names", ()))):
                parts[name] = [names.get(code) for code in kept]
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException as error:  # Rust's errors come as plain Exceptions, and panics as less
        cause = str(error).partition("\n")[0]
        raise InputError(f"{member.name}: is damaged or cut short ({cause})") from error
    if not count or not parts:
        raise InputError(f"{member.name}: has no rows")
    return {name: kept for name, kept in parts.items() if not name.startswith("__index_level")}


def _holds_files(cells: list[Any]) -> bool:
    first = next((cell for cell in cells if cell is not None), None)
    return isinstance(first, bytes) or (isinstance(first, dict) and "bytes" in first)


def _frame(name: str, cells: list[Any], member: Member) -> Any:
    """A column of lists is spread out, a value a column."""
    import pandas as pd

    if not isinstance(cells[0], list):
        return pd.DataFrame({name: cells})
    try:
        values = np.array(cells, np.float32).reshape(len(cells), -1)
    except (TypeError, ValueError):
        raise InputError(f"{member.name}: the lists in {name} differ, or are not numbers") from None
    return pd.DataFrame(values).add_prefix(f"{name} ")


def _images(
    member: Member, columns: dict[str, Any], images: str, chosen: str | None, progress: Progress
) -> Dataset:
    others = {name.lower(): cells for name, cells in columns.items() if name != images}
    wanted = [chosen.lower()] if chosen else [*_LABEL_NAMES, *(others if len(others) == 1 else ())]
    labels = next((others[name] for name in wanted if name in others), None)
    if labels is None and others:
        raise ChooseLabel(f"{member.name}: has no column {wanted[0]!r}", list(others))
    if labels is None or all(label in (None, -1) for label in labels):
        raise Unlabelled(f"{member.name}: has images but no labels")
    writers = others.get("writer") or others.get("writer_id") or [None] * len(labels)
    files = []
    for row, (cell, label, writer) in enumerate(zip(columns[images], labels, writers, strict=True)):
        data = (cell.get("bytes") if isinstance(cell, dict) else cell) or b""
        name, opener = f"{member.name}, row {row + 1}", partial(io.BytesIO, data)
        file = replace(member, name=name, size=len(data), opener=opener, path=None)
        text = None if label is None else as_label(label)
        files.append(LabelledFile(file, text, "" if writer is None else as_label(writer)))
    return read_files(files, progress)
