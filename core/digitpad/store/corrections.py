"""What the user has corrected on each page, tied to the file's content and not to its name."""

import hashlib
import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from digitpad.errors import InputError, system_cause
from digitpad.home import data_dir
from digitpad.store.database import Database, Schema, Unusable

FILE_NAME = "corrections.sqlite"

_SCHEMA = Schema(
    "corrections",
    application_id=int.from_bytes(b"dpco"),
    tables=(
        """CREATE TABLE edits (
            content TEXT NOT NULL,
            page INTEGER NOT NULL,
            name TEXT NOT NULL,
            value TEXT NOT NULL,
            PRIMARY KEY (content, page, name)
        ) WITHOUT ROWID""",
    ),
)

type Edits = dict[str, Any]
"""One page's edits by name, such as `{"text": "17"}`. A value is anything that JSON can hold."""


class PageKey(NamedTuple):
    content: str
    """The file's `content_hash`."""
    page: int
    """From 0."""


def content_hash(path: str | PathLike[str]) -> str:
    """The SHA-256 of the file's bytes, in hexadecimal."""
    try:
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {system_cause(error)}") from error


class Corrections:
    """Safe to share between threads and processes. Nothing is created until something is saved.

    Each named edit is a row of its own, so two windows that change different things on one page
    do not undo each other.
    """

    def __init__(self, path: str | PathLike[str] | None = None) -> None:
        self.path = data_dir() / FILE_NAME if path is None else Path(path)
        self._database = Database(self.path, _SCHEMA)

    def of_file(self, content: str) -> dict[int, Edits]:
        """The edits of each page that has any, for the file with this `content_hash`."""
        pages: dict[int, Edits] = {}
        query = "SELECT page, name, value FROM edits WHERE content = ?"
        with self._database.reading() as connection:
            for page, name, value in connection.execute(query, (content,)) if connection else ():
                try:
                    pages.setdefault(page, {})[name] = json.loads(value)
                except (ValueError, TypeError) as error:
                    raise Unusable from error
        return pages

    def update(self, key: PageKey, edits: Mapping[str, Any]) -> None:
        """Set these edits and keep the page's others; None removes one. All or none are saved."""
        with self._database.writing() as connection:
            for name, value in edits.items():
                row = (*key, name)
                connection.execute("DELETE FROM edits WHERE (content, page, name) = (?, ?, ?)", row)
                if value is not None:
                    connection.execute(
                        "INSERT INTO edits VALUES (?, ?, ?, ?)", (*row, json.dumps(value))
                    )
