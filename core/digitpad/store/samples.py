"""The samples that the user has taught, and the built-in ones that they have hidden."""

import io
import os
import shutil
import sqlite3
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from digitpad.arrays import SIDE, Bitmap, Ink
from digitpad.bitmap.bits import pack, unpack
from digitpad.errors import InputError
from digitpad.home import data_dir
from digitpad.ink.strokes import Drawing, drawing_to_json
from digitpad.store.collections import Collection
from digitpad.store.database import Database, Unusable
from digitpad.store.names import checked_text
from digitpad.store.schema import SCHEMA

FILE_NAME = "samples.sqlite"

_PACKED_BYTES = SIDE * SIDE // 8
_INSERT = """INSERT INTO samples (id, label, writer, bitmap, strokes, ink, collection)
    VALUES (?, ?, ?, ?, ?, ?, ?)"""

type Removed = tuple[tuple[Any, ...], ...]
"""Whole rows, which `Store.restore` puts back in their old places."""


@dataclass(frozen=True)
class Sample:
    id: str
    label: str
    bitmap: Bitmap = field(repr=False, compare=False)
    writer: str | None = None


class NewSample(NamedTuple):
    """A checked and encoded sample, so that the file is locked only while it is written."""

    id: str
    label: str
    writer: str | None
    bitmap: bytes
    strokes: str | None
    ink: bytes | None

    @classmethod
    def of(
        cls,
        label: str,
        bitmap: Bitmap,
        ink: Ink | None = None,
        drawing: Drawing | None = None,
        writer: str | None = None,
    ) -> "NewSample":
        if bitmap.shape != (SIDE, SIDE):
            raise InputError(f"a bitmap has shape (32, 32), not {bitmap.shape}")
        return cls(
            f"taught-{os.urandom(6).hex()}",
            checked_text(label, "label"),
            checked_text(writer, "writer's name") if writer and writer.strip() else None,
            pack(bitmap).tobytes(),
            None if drawing is None else drawing_to_json(drawing),
            None if ink is None else _as_png(ink),
        )


class Store:
    """The samples of one collection: the one that is named, or else the default one.

    Safe to share between threads and processes. Nothing is created until something is saved.
    """

    def __init__(
        self, path: str | PathLike[str] | None = None, collection: str | None = None
    ) -> None:
        self.path = data_dir() / FILE_NAME if path is None else Path(path)
        self._database = Database(self.path, SCHEMA)
        self.collection = Collection(self._database, collection, self.vectors_folder)

    @property
    def vectors_folder(self) -> Path:
        """Where the vectors of many samples are cached. It goes whenever a sample is removed."""
        return self.path.with_name(f"{self.path.name}-vectors")

    def rows(self) -> list[tuple[str, str, str | None, bytes]]:
        """Each sample's id, label, writer and packed bitmap, oldest first."""
        return self._select(
            "SELECT id, label, writer, bitmap FROM samples WHERE collection = :id ORDER BY serial",
            (str, str, str | None, bytes),
        )

    def samples(self) -> list[Sample]:
        """Oldest first."""
        rows = self.rows()
        packed = np.frombuffer(b"".join(row[3] for row in rows), np.uint8)
        bitmaps = unpack(packed.reshape(len(rows), _PACKED_BYTES))
        return [
            Sample(id, label, bitmap, writer)
            for (id, label, writer, _), bitmap in zip(rows, bitmaps, strict=True)
        ]

    def hidden(self) -> set[str]:
        return {id for (id,) in self._select("SELECT id FROM hidden", (str,))}

    def revision(self) -> str:
        """Differs after any change, by any process."""
        return "".join(token for (token,) in self._select("SELECT token FROM revision", (str,)))

    def add(
        self,
        label: str,
        bitmap: Bitmap,
        ink: Ink | None = None,
        drawing: Drawing | None = None,
        writer: str | None = None,
    ) -> Sample:
        """Save a sample with the ink and strokes that it came from. On return it is on the disk."""
        new = NewSample.of(label, bitmap, ink, drawing, writer)
        with self._database.writing() as connection:
            connection.execute(_INSERT, (*new, self.collection.id(connection, create=True)))
        return Sample(new.id, new.label, bitmap.copy(), new.writer)

    def add_missing(self, samples: Iterable[NewSample]) -> int:
        """Save, all or none, those whose label and bitmap are not here yet; return how many."""
        offered = list(samples)
        with self._database.writing() as connection:
            collection = self.collection.id(connection, create=True)
            query = "SELECT label, bitmap FROM samples WHERE collection = ?"
            present = Counter(connection.execute(query, (collection,)))
            missing = []
            newest: dict[bytes, str] = {}
            for sample in offered:
                present[sample.label, sample.bitmap] -= 1
                # The newest label of a bitmap counts, so a correction must follow what it corrects.
                corrects = newest.get(sample.bitmap, sample.label) != sample.label
                if present[sample.label, sample.bitmap] < 0 or corrects:
                    newest[sample.bitmap] = sample.label
                    missing.append((*sample, collection))
            connection.executemany(_INSERT, missing)
        return len(missing)

    def relabel(self, id: str, label: str) -> None:
        with self._database.writing() as connection:
            _row(connection, id)
            connection.execute(
                "UPDATE samples SET label = ? WHERE id = ?", (checked_text(label, "label"), id)
            )

    def remove(self, ids: Iterable[str]) -> Removed:
        """Remove all of them, or none if one is unknown."""
        unique = list(dict.fromkeys(ids))
        with self._database.writing() as connection:
            removed = tuple(_row(connection, id) for id in unique)
            connection.executemany("DELETE FROM samples WHERE id = ?", [(id,) for id in unique])
        shutil.rmtree(self.vectors_folder, ignore_errors=True)
        return removed

    def restore(self, removed: Removed) -> None:
        with self._database.writing() as connection:
            self.collection.id(connection)  # it may have been deleted since
            for serial, *rest in removed:
                # A file that was started afresh may have given the old place away.
                taken = connection.execute("SELECT 1 FROM samples WHERE serial = ?", (serial,))
                connection.execute(
                    "INSERT OR IGNORE INTO samples VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    (None if taken.fetchone() else serial, *rest),
                )

    def forget_all(self) -> None:
        """Wipe every collection's samples and name, and show the hidden built-in ones again."""
        with self._database.writing(wiping=True) as connection:
            connection.execute("DELETE FROM samples")
            connection.execute("DELETE FROM hidden")
            connection.execute("DELETE FROM collections")
            connection.execute("INSERT INTO collections VALUES (1, 'default', 1)")
        shutil.rmtree(self.vectors_folder, ignore_errors=True)

    def hide(self, id: str) -> None:
        with self._database.writing() as connection:
            connection.execute("INSERT OR IGNORE INTO hidden VALUES (?)", (id,))

    def unhide(self, id: str) -> None:
        with self._database.writing() as connection:
            connection.execute("DELETE FROM hidden WHERE id = ?", (id,))

    def _select(self, query: str, types: tuple[Any, ...]) -> list[Any]:
        with self._database.reading() as connection:
            values = {"id": self.collection.id(connection)}
            rows = [] if connection is None else connection.execute(query, values).fetchall()
            # SQLite has no checksums: damage inside a row shows only as a wrong type or length.
            for row in rows:
                for value, kind in zip(row, types, strict=True):
                    if not isinstance(value, kind) or (
                        kind is bytes and len(value) != _PACKED_BYTES
                    ):
                        raise Unusable
        return rows


def _row(connection: sqlite3.Connection, id: str) -> tuple[Any, ...]:
    row: tuple[Any, ...] | None = None
    if id.isascii():
        row = connection.execute("SELECT * FROM samples WHERE id = ?", (id,)).fetchone()
    if row is None:
        raise InputError(f"no taught sample has the id {id!r}")
    return row


def _as_png(ink: Ink) -> bytes:
    from PIL import Image  # the window opens the store before it has a use for Pillow

    image = Image.fromarray(ink)
    file = io.BytesIO()
    image.crop(image.getbbox()).save(file, "PNG")
    return file.getvalue()
